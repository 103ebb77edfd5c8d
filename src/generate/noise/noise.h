// Fractal gradient (Perlin) noise, as fBm or ridged: settings prepared as octaves, and the kernels that sample them.
//
// Released versions of the generator and of the layer rules stand on this noise, so its output must never change.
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
    /// Each octave is rotated from the last, which hides the lattice's axes. Grids of fBm and noise that repeats cannot
    /// have this.
    bool is_rotated;
    noise_octave octaves[MOST_OCTAVES];
} noise_field;

/// The settings must be in range.
void lm_noise_prepare(const loam_noise_desc *desc, noise_field *field);

DECLARE_KERNEL(void, lm_noise_points_2d, (const noise_field *field, const loam_vec2 *points, size_t count, float *out));
DECLARE_KERNEL(void, lm_noise_points_3d, (const noise_field *field, const loam_vec3 *points, size_t count, float *out));
DECLARE_KERNEL(void, lm_noise_grid_2d, (const noise_field *field, const loam_noise_grid *grid, float *out));
DECLARE_KERNEL(void, lm_noise_grid_3d, (const noise_field *field, const loam_noise_grid *grid, float *out));
