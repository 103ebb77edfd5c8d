// Where the samples of a coarse level lie.
#pragma once

#include <loam/terrain.h>

#include "base/maths/maths.h"

/// One axis of one level of a terrain's samples.
typedef struct level_axis {
    loam_domain domain;
    int32_t level;
    int64_t cells; ///< At full detail. Zero on endless land.
} level_axis;

static inline level_axis axis_of(const loam_terrain_info *info, int32_t samples, int32_t level)
{
    return (level_axis){info->domain, level, samples - (info->domain == LOAM_DOMAIN_BOUNDED)};
}

/// The index of the level's last sample, which on a torus is the seam.
static inline int64_t axis_last(level_axis axis)
{
    return ((axis.cells - 1) >> axis.level) + 1;
}

/// Where the level's sample lies, in full-detail cells. The last cell of a coarse level may be short.
static inline int64_t axis_position(level_axis axis, int64_t index)
{
    const int64_t step = (int64_t)1 << axis.level;
    if (axis.domain == LOAM_DOMAIN_TORUS) {
        const int64_t within = wrap_index(index, axis_last(axis));
        return (index - within) / axis_last(axis) * axis.cells + within * step;
    }
    return axis.domain == LOAM_DOMAIN_ENDLESS ? index * step : CLAMP(index * step, 0, axis.cells);
}
