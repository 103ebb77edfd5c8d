// Meshes of voxel terrain: marching cubes on any grid, one chunk's mesh, and LOD meshes around viewers.
//
// Triangles wind anticlockwise seen from the air. Meshes are watertight: every edge belongs to exactly two triangles,
// across chunks and across levels of detail.
#ifndef LOAM_VOXEL_MESH_H
#define LOAM_VOXEL_MESH_H

#include "hooks.h"
#include "layers.h"
#include "mesh.h"
#include "terrain.h"

/// Chooses a vertex's layers by adding to `weights`, which has a zero for each layer at the start. The four heaviest
/// are kept. Return false to use the built-in rules for the vertex. Paint overrides either. `point` and `normal` are in
/// world space. The function must be pure, and safe from any thread.
typedef bool loam_layer_function(void *context, loam_vec3 point, loam_vec3 normal, float weights[LOAM_MAX_LAYERS]);

typedef struct loam_voxel_mesh_desc {
    uint32_t struct_size;
    bool flat;   ///< Flat shading: each triangle has its own three vertices. By default vertices are shared.
    bool uvs;    ///< Adds UVs in metres, projected along the axis nearest to the normal.
    bool layers; ///< Fills the mesh's `layers` and `depths`. Only a terrain's meshes have them.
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
    double surface; ///< The isovalue. Densities below it are rock.
} loam_density_grid;

/// Marching cubes, with no world. Free the mesh with loam_mesh_destroy. `allocator` and `desc` may be NULL.
LOAM_API loam_mesh *loam_march_cubes(const loam_allocator *allocator, loam_density_grid grid,
                                     const loam_voxel_mesh_desc *desc, loam_error *error);

/// One chunk's mesh, relative to the chunk's first sample. It joins the meshes of neighbours of the same level. At
/// level 0 its triangles are those that queries use, and depend on that chunk alone. Safe from any thread.
LOAM_API loam_mesh *loam_voxel_mesh_create(const loam_world *world, loam_terrain terrain, loam_chunk_key key,
                                           const loam_voxel_mesh_desc *desc, loam_error *error);

/// A set of LOD meshes around some viewers, kept up to date as the viewers move and the ground is edited. Use it from
/// one thread at a time, and destroy it before its world.
typedef struct loam_voxel_stream loam_voxel_stream;

#define LOAM_VOXEL_LEVELS 8

typedef struct loam_voxel_stream_desc {
    uint32_t struct_size;
    /// Metres out to which each level is used. NaN, the default, means 64 voxels for level 0, doubling at each level.
    /// Distances are raised if need be, so that neighbouring chunks differ by one level at most. Caves have only level
    /// 0.
    double distances[LOAM_VOXEL_LEVELS];
    double load_radius;   ///< Metres within which chunks are meshed. The default is 1000.
    double unload_radius; ///< Meshes beyond it are dropped. NaN, the default, is 1.25 times `load_radius`.
    int32_t builds;       ///< The most chunks to mesh in one update. 0, the default, is no limit.
    double seconds;       ///< An update starts no more chunks after this time. 0 is no limit, and the default is 0.004.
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

/// Call it once a frame, with the viewers' world positions. Edited chunks are meshed first. An old mesh stays until all
/// its replacements are ready, so the surface has no gaps after any call, even one that fails.
LOAM_API bool loam_voxel_stream_update(loam_voxel_stream *stream, const loam_vec3 *eyes, int32_t count,
                                       loam_error *error);

/// As loam_voxel_stream_update with no limits, on all the world's threads, until nothing is left to do.
LOAM_API bool loam_voxel_stream_finish(loam_voxel_stream *stream, const loam_vec3 *eyes, int32_t count,
                                       loam_error *error);

/// One chunk mesh of a stream.
typedef struct loam_voxel_piece {
    uint64_t id; ///< Unique within the stream. A changed mesh gets a new id, so upload only pieces with new ids.
    loam_chunk_key key;
    const loam_mesh *mesh; ///< Never empty.
    uint64_t reserved[2];
} loam_voxel_piece;

typedef struct loam_voxel_pieces {
    const loam_voxel_piece *pieces; ///< Sorted by id. They and their meshes are valid until the next update.
    int32_t count;
    bool is_settled; ///< The meshes are up to date with the ground and with the last viewers given.
    uint64_t builds; ///< Chunks that have been meshed so far.
    uint64_t bytes;  ///< The memory that the stream holds.
    uint64_t reserved[4];
} loam_voxel_pieces;

LOAM_API loam_voxel_pieces loam_voxel_stream_get_pieces(const loam_voxel_stream *stream);

#endif
