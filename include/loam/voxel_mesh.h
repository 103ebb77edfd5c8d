// Meshes of voxel terrain: marching cubes on any grid, one chunk's mesh, and the meshes round a viewer.
//
// Triangles run anticlockwise seen from the air. Every edge has exactly two, across chunks and across levels.
#ifndef LOAM_VOXEL_MESH_H
#define LOAM_VOXEL_MESH_H

#include "hooks.h"
#include "layers.h"
#include "mesh.h"
#include "terrain.h"

/// Adds to `weights`, which start at 0, one for each layer; the four heaviest are kept. Return false to leave the
/// vertex to the built-in rules. Paint lies over either. `point` and `normal` are in world space. It must be pure,
/// and safe from any thread.
typedef bool loam_layer_function(void *context, loam_vec3 point, loam_vec3 normal, float weights[LOAM_MAX_LAYERS]);

typedef struct loam_voxel_mesh_desc {
    uint32_t struct_size;
    bool flat;   ///< Each triangle has three vertices of its own, with its normal. By default they are shared.
    bool uvs;    ///< Metres, projected along the axis nearest to the normal.
    bool layers; ///< With `depths`. Only a terrain's meshes have them.
    loam_layer_function *layer_function;
    void *context;
} loam_voxel_mesh_desc;

LOAM_API void loam_voxel_mesh_desc_init(loam_voxel_mesh_desc *desc, size_t size);

static inline loam_voxel_mesh_desc loam_voxel_mesh_defaults(void)
{
    loam_voxel_mesh_desc desc;
    loam_voxel_mesh_desc_init(&desc, sizeof desc);
    return desc;
}

/// Sample (i, j, k) lies at (i, j, k) * step, and its density at index (j * depth + k) * width + i.
typedef struct loam_density_grid {
    const float *densities;       ///< NaN counts as air.
    int32_t width, height, depth; ///< At least 2 each.
    loam_vec3 step;
    double surface; ///< Densities under this are rock.
} loam_density_grid;

/// Marching cubes, with no world. Free the mesh with loam_mesh_destroy. `allocator` and `desc` may be NULL.
LOAM_API loam_mesh *loam_march_cubes(const loam_allocator *allocator, loam_density_grid grid,
                                     const loam_voxel_mesh_desc *desc, loam_error *error);

/// One chunk's mesh, measured from the chunk's first sample. It joins those of its neighbours of the same level, and
/// at level 0 its triangles are those that queries use and depend on that chunk alone. Safe from any thread.
LOAM_API loam_mesh *loam_voxel_mesh_create(const loam_world *world, loam_terrain terrain, loam_chunk_key key,
                                           const loam_voxel_mesh_desc *desc, loam_error *error);

/// The meshes round some viewers, finer where they are nearer, kept up to date as the viewers move and the ground is
/// edited. It is for one thread at a time, and must go before its world does.
typedef struct loam_voxel_stream loam_voxel_stream;

#define LOAM_VOXEL_LEVELS 8

typedef struct loam_voxel_stream_desc {
    uint32_t struct_size;
    /// Metres out to which each level is used. NaN, the default, is 64 voxels for level 0, and then twice the last.
    /// Where need be they are raised, so that neighbouring chunks differ by one level at most. Caves have level 0 only.
    double distances[LOAM_VOXEL_LEVELS];
    double load_radius;   ///< Metres within which chunks are meshed. The default is 1000.
    double unload_radius; ///< Beyond it they are dropped. NaN, the default, is a quarter more.
    int32_t builds;       ///< The most chunks to mesh in one update. 0, the default, is no limit.
    double seconds;       ///< After which an update starts no more of them. 0 is no limit, and the default is 0.004.
    const loam_voxel_mesh_desc *mesh; ///< NULL for the defaults.
} loam_voxel_stream_desc;

LOAM_API void loam_voxel_stream_desc_init(loam_voxel_stream_desc *desc, size_t size);

static inline loam_voxel_stream_desc loam_voxel_stream_defaults(void)
{
    loam_voxel_stream_desc desc;
    loam_voxel_stream_desc_init(&desc, sizeof desc);
    return desc;
}

/// A stream with no meshes yet, or NULL. `desc` may be NULL.
LOAM_API loam_voxel_stream *loam_voxel_stream_create(const loam_world *world, loam_terrain terrain,
                                                     const loam_voxel_stream_desc *desc, loam_error *error);

/// Accepts NULL.
LOAM_API void loam_voxel_stream_destroy(loam_voxel_stream *stream);

/// Call it once a frame, with the viewers' world positions. Edits are meshed first. Old meshes stay until all that
/// replace them are ready, so what is shown is closed after every call, even one that fails.
LOAM_API bool loam_voxel_stream_update(loam_voxel_stream *stream, const loam_vec3 *eyes, int32_t count,
                                       loam_error *error);

/// As loam_voxel_stream_update with no limits, on all the world's threads, until nothing is left to do.
LOAM_API bool loam_voxel_stream_finish(loam_voxel_stream *stream, const loam_vec3 *eyes, int32_t count,
                                       loam_error *error);

typedef struct loam_voxel_piece {
    uint64_t id; ///< Never used again in this stream: a piece with a known id has the mesh that it had.
    loam_chunk_key key;
    const loam_mesh *mesh; ///< Never empty.
    uint64_t reserved[2];
} loam_voxel_piece;

typedef struct loam_voxel_pieces {
    const loam_voxel_piece *pieces; ///< By rising id. They and their meshes are good until the next update.
    int32_t count;
    bool is_settled; ///< It shows the ground as it is, for the viewers as they were last given.
    uint64_t builds; ///< Chunks that have been meshed so far.
    uint64_t bytes;  ///< All that the stream holds.
    uint64_t reserved[4];
} loam_voxel_pieces;

LOAM_API loam_voxel_pieces loam_voxel_stream_get_pieces(const loam_voxel_stream *stream);

#endif
