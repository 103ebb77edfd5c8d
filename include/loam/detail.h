// Level-of-detail (LOD) selection and frustum culling for heightfields, for any renderer. It needs no GPU.
//
// The method is Strugar's CDLOD. A patch is a selected quadtree node: at level n, a grid of 32 x 32 cells between that
// level's samples. With distance each vertex geomorphs vertically onto the surface of level n + 1. The morph is
// complete where the two levels meet, so there are no cracks.
#ifndef LOAM_DETAIL_H
#define LOAM_DETAIL_H

#include "base.h"

#define LOAM_PATCH_CELLS 32

/// A viewpoint for LOD selection. A vertex's distance from it is the greater of `clearance` and the horizontal distance
/// in local x and z. The vertex's own height is ignored, so a cliff cannot put very different levels side by side.
typedef struct loam_detail_viewer {
    loam_vec3 local;  ///< In the terrain's space.
    double clearance; ///< No ground is nearer than this. It changes smoothly as the viewer moves.
} loam_detail_viewer;

/// Fills `viewer` for a camera at the world position `eye`.
LOAM_API bool loam_detail_viewer_at(const loam_world *world, loam_terrain terrain, loam_vec3 eye,
                                    loam_detail_viewer *viewer, loam_error *error);

/// A culling plane. Its inside is the world points p with dot(normal, p) + offset >= 0.
typedef struct loam_plane {
    loam_vec3 normal;
    double offset;
} loam_plane;

typedef struct loam_detail_desc {
    uint32_t struct_size;
    int32_t viewer_count; ///< At least 1. The nearest viewer decides.
    const loam_detail_viewer *viewers;
    const loam_plane *planes; ///< The frustum. Patches wholly outside any plane are culled. With none, nothing is.
    int32_t plane_count;
    int32_t fixed_level; ///< One level everywhere, without morphing. -1, the default, chooses by distance.
    double range;    ///< Cells out to which level 0 is used: at least 128, and 192 by default. Each level doubles it.
    double distance; ///< The draw distance in metres. By default only loam_detail_reach limits it.
} loam_detail_desc;

LOAM_API void loam_detail_desc_init(loam_detail_desc *desc, size_t size);

static inline loam_detail_desc loam_detail_defaults(void)
{
    loam_detail_desc desc;
    loam_detail_desc_init(&desc, sizeof desc);
    return desc;
}

/// A quadtree node to draw. Vertex (i, j) is the terrain's sample (x + i * 2^level, z + j * 2^level), clamped to the
/// last sample (on a torus, to the seam). A vertex's morph factor towards the next level's surface is (distance -
/// morph_start) / (morph_end - morph_start), clamped to between 0 and 1. Both morph distances are infinite on a patch
/// that does not morph.
typedef struct loam_patch {
    int64_t x, z;
    loam_extent copy; ///< On a torus, the number of whole periods by which this copy is offset.
    int32_t level;
    float low, high; ///< Bounds on the patch's local heights.
    float distance;  ///< To the patch's nearest point, for sorting.
    float morph_start, morph_end;
    uint64_t reserved[2];
} loam_patch;

/// Selects the patches to draw, which cover the ground without overlap. Writes up to `capacity` of them in no set
/// order, and returns how many there are, or -1. It decodes no ground and allocates nothing.
LOAM_API int64_t loam_patch_list(const loam_world *world, loam_terrain terrain, const loam_detail_desc *desc,
                                 loam_patch *patches, int64_t capacity, loam_error *error);

/// The greatest distance in metres at which patches are selected: 32,768 cells on endless land, and about ten periods
/// of a torus. Infinite on bounded land, and NaN for a removed terrain.
LOAM_API double loam_detail_reach(const loam_world *world, loam_terrain terrain);

#endif
