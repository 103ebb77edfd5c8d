// Triangle meshes of a heightfield, for those with a renderer of their own. No GPU is needed.
#ifndef LOAM_MESH_H
#define LOAM_MESH_H

#include "base.h"
#include "heightfield.h"

/// The most vertices along a side of one mesh, and the most samples along a side of one that is simplified.
#define LOAM_MAX_MESH_SIDE 16385

typedef struct loam_mesh_desc {
    uint32_t struct_size;
    /// The samples to span, at least 2 each way. Windows that overlap by one sample have that edge in common, bit for
    /// bit, at equal strides. A width of 0, the default, takes all of a bounded terrain or one period of a torus.
    loam_window window;
    /// Cells from one vertex to the next. The default, 1, gives the very triangles that queries use. The window's last
    /// row and column are always taken. A cell with a hole sample at one of its corners is left out.
    int32_t stride;
    /// Metres. Takes as few samples as keep every point of the mesh, not only the samples, this near the ground, and
    /// keeps the rims of holes exactly. Simplified neighbours need skirts. NaN, the default, does not simplify.
    double max_error;
    double skirt;     ///< Metres of wall to hang from the window's edges, to hide gaps between unlike neighbours.
    bool indexed;     ///< The default. Otherwise each three vertices are a triangle.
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

/// Triangles run anticlockwise seen from above, and a skirt's from outside. Where all is holes there are none.
typedef struct loam_mesh {
    uint32_t vertex_count;
    uint32_t triangle_count;
    float *positions; ///< x, y and z of each vertex.
    float *normals;   ///< Those of the samples at full detail, whatever the stride.
    float *uvs;
    uint32_t *indices; ///< Three a triangle, or NULL.
    /// The box round the vertices, in terrain space. From a unit box, terrain space is centre + position * size.
    /// A size that would be 0 is 1.
    loam_vec3 centre, size;
    loam_vec3 origin; ///< The terrain-local point that positions are measured from.
    /// On request, a voxel mesh has each vertex's layers, and about how many metres it lies under the open ground.
    /// Otherwise they are NULL.
    loam_layer_mix *layers;
    float *depths;
    /// On water, three for each vertex: the depth in metres, which is negative beyond the shore, and the current along
    /// x and z, where 1 is a torrent. Otherwise NULL.
    float *waters;
} loam_mesh;

/// A new mesh, or NULL. Safe from any thread. It may outlive the world, but not the world's allocator.
LOAM_API loam_mesh *loam_mesh_create(const loam_world *world, loam_terrain terrain, const loam_mesh_desc *desc,
                                     loam_error *error);

/// The surface of the rivers and lakes in the window, in the same way, but with no `max_error` or `skirt`. It runs on
/// under the shore for up to a cell, so that a depth test draws the waterline. The sea is a plane at `look.sea_level`.
LOAM_API loam_mesh *loam_water_mesh_create(const loam_world *world, loam_terrain terrain, const loam_mesh_desc *desc,
                                           loam_error *error);

/// Accepts NULL.
LOAM_API void loam_mesh_destroy(loam_mesh *mesh);

/// How many equal meshes to cut a side of so many cells into: the divisor nearest to a sixteenth of it, up to 8.
LOAM_API int32_t loam_mesh_chunk_count(int32_t cells);

#endif
