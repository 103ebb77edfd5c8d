// Which parts of a heightfield to draw, and how finely, for any renderer. Plain arithmetic: it needs no GPU.
//
// The method is Strugar's CDLOD. A patch of level n is a grid of 32 x 32 cells between that level's samples. With
// distance each vertex moves up or down onto the surface of level n + 1, and has arrived where the two levels meet.
#ifndef LOAM_DETAIL_H
#define LOAM_DETAIL_H

#include "base.h"

#define LOAM_PATCH_CELLS 32

/// A place that detail gathers round. A vertex's distance from it is the greater of `clearance` and the distance along
/// local x and z. The vertex's own height plays no part, so no cliff can put distant levels side by side.
typedef struct loam_detail_viewer {
    loam_vec3 local;  ///< In the terrain's space.
    double clearance; ///< No ground is nearer than this. It changes smoothly as the viewer moves.
} loam_detail_viewer;

/// The viewer at a world point.
LOAM_API bool loam_detail_viewer_at(const loam_world *world, loam_terrain terrain, loam_vec3 eye,
                                    loam_detail_viewer *viewer, loam_error *error);

/// The world points p with dot(normal, p) + offset >= 0.
typedef struct loam_plane {
    loam_vec3 normal;
    double offset;
} loam_plane;

typedef struct loam_detail_desc {
    uint32_t struct_size;
    int32_t viewer_count; ///< At least 1. The nearest viewer decides.
    const loam_detail_viewer *viewers;
    const loam_plane *planes; ///< Patches wholly outside any of these are left out. With none, all round is taken.
    int32_t plane_count;
    int32_t fixed_level; ///< One level everywhere, without morphing. -1, the default, chooses by distance.
    double range;        ///< Cells out to which level 0 is used: from 128, and 192 by default. Each level doubles it.
    double distance;     ///< Metres beyond which nothing is needed. The default is no limit but loam_detail_reach.
} loam_detail_desc;

LOAM_API void loam_detail_desc_init(loam_detail_desc *desc, size_t size);

static inline loam_detail_desc loam_detail_defaults(void)
{
    loam_detail_desc desc;
    loam_detail_desc_init(&desc, sizeof desc);
    return desc;
}

/// Vertex (i, j) is the terrain's sample (x + i * 2^level, z + j * 2^level), or the last one (on a torus, the seam)
/// where that lies beyond. It has moved (distance - morph_start) / (morph_end - morph_start) of the way, kept within
/// 0 and 1, to the next level's surface. Both are infinite on a patch that does not morph.
typedef struct loam_patch {
    int64_t x, z;
    loam_extent copy; ///< Whole periods by which this copy of a torus is moved.
    int32_t level;
    float low, high; ///< Hold its local heights.
    float distance;  ///< Of its nearest point, for sorting.
    float morph_start, morph_end;
    uint64_t reserved[2];
} loam_patch;

/// Writes up to `capacity` patches, which cover the ground once, in no set order. Returns how many there are, or -1.
/// Decodes no ground and allocates nothing.
LOAM_API int64_t loam_patch_list(const loam_world *world, loam_terrain terrain, const loam_detail_desc *desc,
                                 loam_patch *patches, int64_t capacity, loam_error *error);

/// The most metres from a viewer at which patches are selected: 32,768 cells of endless land, and about ten periods of
/// a torus. Infinite on bounded land, and NaN for a removed terrain.
LOAM_API double loam_detail_reach(const loam_world *world, loam_terrain terrain);

#endif
