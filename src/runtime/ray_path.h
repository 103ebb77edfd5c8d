// A ray on its way over a heightfield's grid: what the walk from chunk to chunk and the search within one share.
#pragma once

#include "base/simd.h"
#include "runtime/ray_walk.h"

/// The ray along x or z, measured in cells.
typedef struct ray_axis {
    double origin, step, inverse;
    double standstill;  ///< Infinite where the ray does not move along this axis, else 0.
    int64_t cell;       ///< Somewhere in the current node. Exact where the ray does not move.
    int64_t first, end; ///< The terrain's cells.
    int64_t forward;    ///< 1 or 0.
} ray_axis;

/// Times are metres from where the ray enters the terrain's box.
typedef struct ray_path {
    ray_axis x, z;
    double y, climb, inverse_climb;
    double t, end;
    double known_t, known_clearance; ///< Where the last cell was left, and how far over its ground.
    int32_t level;                   ///< Whose cells these are. Above 0, holes are not seen.
} ray_path;

static inline double time_at(const ray_axis *along, int64_t boundary)
{
    return ((double)boundary - along->origin) * along->inverse;
}

/// Searches the chunk that the ray is in, from its time until `exit`.
DECLARE_KERNEL(bool, lm_ray_hits_chunk, (ray_path * path, const height_chunk *ground, double exit, local_hit *hit));
