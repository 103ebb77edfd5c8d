// Ground queries: heights, normals, raycasts and lines of sight. They are in world coordinates, and use exactly the
// triangles that are drawn.
//
// All are safe from any thread, load or generate the ground that they need, and allocate nothing when it is already in
// memory. Failures go to the world's log hook. On a tilted terrain, the ground at (x, z) is the highest hit of a
// vertical ray.
#ifndef LOAM_QUERY_H
#define LOAM_QUERY_H

#include "base.h"

/// Pass this in place of a terrain to query all terrains. The result is the highest ground, or the nearest hit.
static const loam_terrain LOAM_WHOLE_WORLD = {0xffffffffu};

/// Over a torus or endless land, a sight line or a ray whose range spans up to this many cells is followed to its end.
#define LOAM_LONGEST_RAY 4194304

/// Any other ray over such land is followed for this many cells within the ground's range of heights, and then gives
/// LOAM_GAVE_UP.
#define LOAM_RAY_REACH 65536

typedef enum loam_status {
    LOAM_EXACT,
    LOAM_COARSE,      ///< Answered from a coarser level, in a world that never waits. See stream.h.
    LOAM_NO_GROUND,   ///< Outside, in a hole, or a miss.
    LOAM_FAILED,      ///< A bad argument, a removed terrain, or ground that cannot be read.
    LOAM_COARSE_MISS, ///< A ray or sight line hit nothing, but part of it was tested on a coarser level.
    LOAM_GAVE_UP,     ///< A ray or sight line met nothing as far as it was followed, and the rest of it is unknown.
} loam_status;

/// Whether an answer has ground in it: a height, a hit, a contact, or something in the way of a sight line.
static inline bool loam_has_ground(loam_status status)
{
    return status == LOAM_EXACT || status == LOAM_COARSE;
}

/// Ground height in metres. Outside a bounded terrain it clamps to the edge, unless the terrain is tilted or is
/// LOAM_WHOLE_WORLD. NaN in a hole or on failure.
LOAM_API double loam_height_at(const loam_world *world, loam_terrain terrain, double x, double z);

/// The smooth unit normal, interpolated from the surrounding samples. It clamps, and gives NaN, as loam_height_at does.
LOAM_API loam_vec3 loam_normal_at(const loam_world *world, loam_terrain terrain, double x, double z);

/// 1 - normal.y: 0 on the level and 1 on a wall.
LOAM_API double loam_slope_at(const loam_world *world, loam_terrain terrain, double x, double z);

/// Snaps to the ground: returns the point `offset` metres above it at (x, z). Its y is NaN where loam_height_at is.
LOAM_API loam_vec3 loam_drop(const loam_world *world, loam_terrain terrain, double x, double z, double offset);

/// Without ground, the numbers are NaN and the terrain's id is 0.
typedef struct loam_ground {
    loam_status status;
    loam_terrain terrain;
    loam_vec3 point;
    loam_vec3 normal; ///< Smooth, as from loam_normal_at.
    double slope;
    uint64_t reserved[4];
} loam_ground;

/// Everything about the ground at (x, z). It does not clamp: outside there is no ground.
LOAM_API loam_ground loam_ground_at(const loam_world *world, loam_terrain terrain, double x, double z);

/// The ground at one sample of one terrain. The normal comes from those neighbouring samples that are not holes. It
/// always waits for the samples to load.
LOAM_API loam_ground loam_ground_at_sample(const loam_world *world, loam_terrain terrain, int64_t x, int64_t z);

/// Batched queries. Each answer equals that of the single call.
LOAM_API void loam_heights_at(const loam_world *world, loam_terrain terrain, const loam_vec2 *points, size_t count,
                              double *heights);
LOAM_API void loam_grounds_at(const loam_world *world, loam_terrain terrain, const loam_vec2 *points, size_t count,
                              loam_ground *grounds);

/// A rotated rectangle on the ground, such as the outline of a building.
typedef struct loam_footprint {
    loam_vec2 centre, size;
    double turn; ///< Degrees about y.
} loam_footprint;

typedef struct loam_foundation {
    loam_status status; ///< LOAM_NO_GROUND, with NaN for the numbers, if any of the footprint has no ground.
    double lowest, highest;
    double relief; ///< highest - lowest: how deep a building's base must be to meet the ground all round.
    uint64_t reserved[2];
} loam_foundation;

/// The range of ground heights under a footprint, sampled along its edge and inside it, at most a cell apart.
LOAM_API loam_foundation loam_foundation_at(const loam_world *world, loam_terrain terrain, loam_footprint footprint);

typedef struct loam_ray {
    loam_vec3 origin;
    loam_vec3 direction; ///< Of any length but zero.
    double max_distance; ///< In metres. INFINITY for no limit.
} loam_ray;

/// Without a hit, the numbers are NaN and the terrain's id is 0.
typedef struct loam_hit {
    loam_status status;
    loam_terrain terrain;
    double distance; ///< In metres.
    loam_vec3 point;
    loam_vec3 normal; ///< The normal of the triangle's upper face, whichever side was hit.
    uint64_t reserved[4];
} loam_hit;

/// Raycast: the first hit on the ground, from above or below. A batch of rays or of sight lines takes about 100 KB of
/// stack.
LOAM_API loam_hit loam_cast_ray(const loam_world *world, loam_terrain terrain, loam_ray ray);
LOAM_API void loam_cast_rays(const loam_world *world, loam_terrain terrain, const loam_ray *rays, size_t count,
                             loam_hit *hits);

typedef struct loam_segment {
    loam_vec3 from, to;
} loam_segment;

/// Line of sight: whether no ground lies between two points. False on failure and for LOAM_GAVE_UP. An end may rest on
/// the ground, since the first and last millimetre are not tested.
LOAM_API bool loam_can_see(const loam_world *world, loam_terrain terrain, loam_vec3 from, loam_vec3 to);

/// Tests many lines of sight, and gives a status for each: LOAM_NO_GROUND or LOAM_COARSE_MISS if the view is clear, and
/// LOAM_EXACT or LOAM_COARSE if ground blocks it. LOAM_GAVE_UP means that the line is longer than LOAM_LONGEST_RAY, or
/// crosses voxels that have not been streamed in yet.
LOAM_API void loam_sight_lines(const loam_world *world, loam_terrain terrain, const loam_segment *lines, size_t count,
                               loam_status *statuses);

#endif
