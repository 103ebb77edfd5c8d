// Hydraulic and thermal erosion of one grid of heights in memory.
#pragma once

#include <loam/tools.h>

#include "base/simd.h"

typedef struct erosion_grid {
    int32_t width, depth;
    loam_vec2 cell;
    /// NaN where there is no ground. The outermost samples stay as they are. MOST_LANES more are read past the end.
    float *heights;
} erosion_grid;

DECLARE_KERNEL(bool, lm_erode_grid,
               (const loam_allocator *allocator, const erosion_grid *ground, const loam_erode_tool *desc,
                loam_error *error));
