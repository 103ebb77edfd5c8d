// Triangle meshes of a heightfield, for those with a renderer of their own. No GPU is needed.
#ifndef LOAM_MESH_H
#define LOAM_MESH_H

#include "base.h"
#include "heightfield.h"

/// The most vertices along a side of one mesh, and the most samples along a side of one that is simplified.
#define LOAM_MAX_MESH_SIDE 16385

typedef struct loam_mesh_desc {
    uint32_t struct_size;
    /// The samples to span, at least 2 each way. At equal strides, windows that overlap by one sample have
    /// bit-identical vertices on that edge. A width of 0, the default, takes all of a bounded terrain or one period of
    /// a torus.
    loam_window window;
    /// Cells from one vertex to the next. The default, 1, gives exactly the triangles that queries use. The window's
    /// last row and column are always included. A cell with a hole sample at one of its corners is left out.
    int32_t stride;
    /// Simplifies the mesh, keeping every point of it within this many metres of the ground, not only the samples. The
    /// rims of holes are kept exactly. Simplified neighbours need skirts. NaN, the default, does not simplify.
    double max_error;
    double skirt;     ///< Metres of wall to hang from the window's edges, to hide cracks between levels of detail.
    bool indexed;     ///< On by default. Otherwise each three vertices are a triangle.
    bool unit_box;    ///< Scales positions into -0.5 to 0.5 each way, and normals to match.
    loam_vec3 origin; ///< A terrain-local point that positions are measured from, to keep floats exact far out.
    /// The local rectangle over which UVs run from 0 to 1, u along x and v along z. NaN, the default: the whole
    /// terrain, as a colormap covers it, or the window on endless land.
    loam_rect uv_rect;
} loam_mesh_desc;

LOAM_API void loam_mesh_desc_init(loam_mesh_desc *desc, size_t size);

static inline loam_mesh_desc loam_mesh_defaults(void)
{
    loam_mesh_desc desc;
    loam_mesh_desc_init(&desc, sizeof desc);
    return desc;
}

/// Triangles wind anticlockwise seen from above, and a skirt's seen from outside. A window that is all holes gives
/// none.
typedef struct loam_mesh {
    uint32_t vertex_count;
    uint32_t triangle_count;
    float *positions; ///< x, y and z of each vertex.
    float *normals;   ///< The full-detail normals of the samples, whatever the stride.
    float *uvs;
    uint32_t *indices; ///< Three a triangle, or NULL.
    /// The bounding box, in terrain space. With `unit_box`, a vertex lies at centre + position * size. A size that
    /// would be 0 is 1.
    loam_vec3 centre, size;
    loam_vec3 origin; ///< The terrain-local point that positions are measured from.
    /// For a voxel mesh that asked for layers: each vertex's layers, and in `depths` roughly how many metres it lies
    /// below the open ground. Otherwise both are NULL.
    loam_layer_mix *layers;
    float *depths;
    /// For a water mesh, three floats a vertex: the depth in metres, which is negative beyond the shore, and the
    /// current along x and z, where 1 is a torrent. Otherwise NULL.
    float *waters;
} loam_mesh;

/// A new mesh, or NULL. Safe from any thread. It may outlive the world, but not the world's allocator.
LOAM_API loam_mesh *loam_mesh_create(const loam_world *world, loam_terrain terrain, const loam_mesh_desc *desc,
                                     loam_error *error);

/// As loam_mesh_create, for the surface of the rivers and lakes in the window, with no `max_error` or `skirt`. The mesh
/// extends up to a cell under the shore, so that the depth test draws the waterline. The sea is not included: draw it
/// as a plane at `look.sea_level`, where loam_terrain_info.sea says that there is one.
LOAM_API loam_mesh *loam_water_mesh_create(const loam_world *world, loam_terrain terrain, const loam_mesh_desc *desc,
                                           loam_error *error);

/// Accepts NULL.
LOAM_API void loam_mesh_destroy(loam_mesh *mesh);

/// Suggests how many equal meshes to split a side of `cells` cells into: the divisor of `cells`, from 1 to 8, that is
/// nearest to cells / 16.
LOAM_API int32_t loam_mesh_chunk_count(int32_t cells);

#endif
