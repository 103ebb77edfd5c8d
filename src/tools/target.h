// Targets: their bounds, their samples, and how strongly a tool acts at each.
#pragma once

#include <loam/edit.h>

#include "base/maths/rect.h"
#include "world/chunk/grid.h"

/// Checks a target, and settles its feather.
bool lm_target_accept(loam_target *target, loam_error *error);

/// A pad grown to hold all four samples of each cell that it touches. Any other target stays as it is.
loam_target lm_target_with_whole_cells(loam_target target, const grid *shape);

/// With its falloff. For the whole terrain: its ground, one period of a torus, or all the plane.
loam_rect lm_target_bounds(const loam_target *target, const grid *shape);

static inline loam_vec2 sample_place(const grid *shape, int64_t x, int64_t z)
{
    return (loam_vec2){shape->corner.x + (double)x * shape->cell.x, shape->corner.z + (double)z * shape->cell.z};
}

/// The terrain's samples in a rectangle, edges included; of a torus, at most one period. It may be empty.
loam_window lm_window_of(const grid *shape, loam_rect rect);

/// From 0 to 1, for `count` samples along x from (x, z). A brush's rim has a weight too small to move anything.
void lm_target_weights(const loam_target *target, const grid *shape, int64_t x, int64_t z, int32_t count,
                       float *weights);

/// Rises smoothly from 0 to 1 as t does, and stays there.
static inline float ease(float t)
{
    const float held = CLAMP(t, 0.0f, 1.0f);
    return held * held * (3 - 2 * held);
}
