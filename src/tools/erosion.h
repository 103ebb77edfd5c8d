// Erosion of one grid of heights in memory.
#pragma once

#include <loam/tools.h>

typedef struct erosion_grid {
    int32_t width, depth;
    loam_vec2 cell;
    float *heights; ///< NaN where there is no ground. The outermost samples stay as they are.
} erosion_grid;

bool lm_erode_grid(const loam_allocator *allocator, const erosion_grid *ground, const loam_erode_tool *desc,
                   loam_error *error);
