// The depth, slope and current of rivers and lakes at one sample. Tiles and water meshes both use these rules.
#pragma once

#include <loam/heightfield.h>

#include "base/maths/maths.h"

/// The depth given to ground with no water near. It only has to be below zero.
#define DRY_DEPTH (-4.0f)

/// One sample in a grid of water levels. All eight of its neighbours can be read.
typedef struct water_sample {
    const float *level;
    int32_t pitch;
    const float *x, *z; ///< Its entries in the arrays of the columns' and rows' positions, in metres.
} water_sample;

typedef struct slope {
    float x, z;
} slope;

static inline float rise_over_run(float rise, float run)
{
    return run > 0 ? rise / run : 0;
}

/// The depth of water over a sample, negative on dry ground. A dry sample beside water uses that water's level, so that
/// interpolating between the two puts the shoreline in the right place.
static inline float water_depth(water_sample at, float height)
{
    if (*at.level != LOAM_DRY) {
        return *at.level - height;
    }
    float level = LOAM_DRY;
    for (int z = -1; z <= 1; z++) {
        for (int x = -1; x <= 1; x++) {
            level = MAX(level, at.level[z * at.pitch + x]);
        }
    }
    return level == LOAM_DRY ? DRY_DEPTH : MIN(level - height, -0.02f);
}

/// The gradient of the water's level, from the neighbours that are wet.
static inline slope water_slope(water_sample at)
{
    const float *level = at.level;
    if (*level == LOAM_DRY) {
        return (slope){0};
    }
    const int west = level[-1] != LOAM_DRY, east = level[1] != LOAM_DRY;
    const int north = level[-at.pitch] != LOAM_DRY, south = level[at.pitch] != LOAM_DRY;
    return (slope){rise_over_run(level[east] - level[-west], at.x[east] - at.x[-west]),
                   rise_over_run(level[south * at.pitch] - level[-north * at.pitch], at.z[south] - at.z[-north])};
}

/// The current runs down the slope of the level. Its speed grows with the slope's square root, as in Chezy's formula,
/// up to 1.
static inline slope water_current(slope rise)
{
    const float steepness = sqrtf(rise.x * rise.x + rise.z * rise.z);
    const float scale = rise_over_run(-MIN(2 * sqrtf(steepness), 1), steepness);
    return (slope){rise.x * scale, rise.z * scale};
}
