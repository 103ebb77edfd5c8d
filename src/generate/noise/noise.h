// Noise settings worked out into octaves, and the kernels that read them.
#pragma once

#include <loam/noise.h>

#include "base/simd.h"

enum {
    MOST_OCTAVES = 24
};

/// Where an octave's lattice lies along one axis.
typedef struct noise_axis {
    double frequency, offset;
    int32_t period; ///< In lattice cells, or 0.
} noise_axis;

typedef struct noise_octave {
    noise_axis x, y, z;
    uint32_t seed;
    float amplitude; ///< Those of all octaves add up to 1.
} noise_octave;

typedef struct noise_field {
    int32_t count;
    bool ridged;
    /// Each octave's lattice lies at a new angle, which hides its axes. Not for grids, nor for noise that repeats.
    bool turned;
    noise_octave octaves[MOST_OCTAVES];
} noise_field;

/// The settings must be in range.
void lm_noise_prepare(const loam_noise_desc *desc, noise_field *field);

DECLARE_KERNEL(void, lm_noise_points_2d, (const noise_field *field, const loam_vec2 *points, size_t count, float *out));
DECLARE_KERNEL(void, lm_noise_points_3d, (const noise_field *field, const loam_vec3 *points, size_t count, float *out));
DECLARE_KERNEL(void, lm_noise_grid_2d, (const noise_field *field, const loam_noise_grid *grid, float *out));
DECLARE_KERNEL(void, lm_noise_grid_3d, (const noise_field *field, const loam_noise_grid *grid, float *out));
