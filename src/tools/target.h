// The target of an edit (a brush, a rectangle or the whole terrain): its bounds, the samples that it covers, and the
// falloff weight with which a tool acts at each.
#pragma once

#include <loam/edit.h>

#include "base/maths/rect.h"
#include "world/chunk/grid.h"

/// Validates a target, orders its corners, and replaces a NaN feather by the default for its shape.
bool lm_target_accept(loam_target *target, loam_error *error);

/// Grows a pad to hold all four samples of each cell that it touches. Any other target is returned unchanged.
loam_target lm_target_with_whole_cells(loam_target target, const grid *shape);

/// The target's bounds, falloff included. For the whole terrain they are its ground, one period of a torus, or on
/// endless land the whole plane.
loam_rect lm_target_bounds(const loam_target *target, const grid *shape);

/// The local position of a sample.
static inline loam_vec2 sample_place(const grid *shape, int64_t x, int64_t z)
{
    return (loam_vec2){shape->corner.x + (double)x * shape->cell.x, shape->corner.z + (double)z * shape->cell.z};
}

/// The terrain's samples in a rectangle, edges included. On a torus that is at most one period. It may be empty.
loam_window lm_window_of(const grid *shape, loam_rect rect);

/// Writes the target's weights, from 0 to 1, for `count` samples along x from (x, z). A sample on a brush's rim gets a
/// weight that is above 0 but too small to move anything.
void lm_target_weights(const loam_target *target, const grid *shape, int64_t x, int64_t z, int32_t count,
                       float *weights);

/// Smoothstep: rises smoothly from 0 to 1 as t does, and is clamped outside that range.
static inline float ease(float t)
{
    const float held = CLAMP(t, 0.0f, 1.0f);
    return held * held * (3 - 2 * held);
}
