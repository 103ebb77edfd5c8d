// Seeded gradient noise in two and three dimensions: the building blocks of landforms.
//
// A point has the same value alone, in a batch and in a grid, on every machine. Positions are doubles, and the noise
// is as good 10^12 wavelengths from the origin as at it. All calls are safe from any thread, and allocate nothing.
#ifndef LOAM_NOISE_H
#define LOAM_NOISE_H

#include "base.h"
#include "fields.h"

typedef enum loam_noise_style {
    LOAM_NOISE_FBM,    ///< A sum of octaves, from -1 to 1.
    LOAM_NOISE_RIDGED, ///< Sharp crests, from 0 to 1. Each octave is weighted by the last, so detail gathers on them.
} loam_noise_style;

typedef struct loam_noise_desc {
    uint32_t struct_size;
    uint32_t seed;
    loam_noise_style style;
    int32_t octaves;   ///< From 1, for plain gradient noise, to 24. The default is 6.
    double wavelength; ///< Metres between the first octave's lattice points. The default is 256.
    double lacunarity; ///< How many times finer each octave is than the last. The default is 2.
    double gain;       ///< Each octave's amplitude relative to the last. The default is 0.5.
    /// Metres after which the noise repeats along x and z, or 0 for never. Wavelengths are stretched to fit.
    loam_vec2 period;
} loam_noise_desc;

LOAM_API void loam_noise_desc_init(loam_noise_desc *desc, size_t size);
LOAM_API const loam_fields *loam_noise_fields(void);

static inline loam_noise_desc loam_noise_defaults(void)
{
    loam_noise_desc desc;
    loam_noise_desc_init(&desc, sizeof desc);
    return desc;
}

/// The noise at one point. NaN where a setting is out of range or the point is not finite.
LOAM_API float loam_noise_2d(const loam_noise_desc *desc, double x, double z);
LOAM_API float loam_noise_3d(const loam_noise_desc *desc, double x, double y, double z);

/// Domain warp: returns the point, moved up to `distance` metres along each axis by two independent fields of this
/// noise. Sampling another noise at the result bends that noise's features.
LOAM_API loam_vec2 loam_noise_warp(const loam_noise_desc *desc, double x, double z, double distance);

/// The noise at `count` points, several times faster than singly.
LOAM_API bool loam_noise_points_2d(const loam_noise_desc *desc, const loam_vec2 *points, size_t count, float *values,
                                   loam_error *error);
LOAM_API bool loam_noise_points_3d(const loam_noise_desc *desc, const loam_vec3 *points, size_t count, float *values,
                                   loam_error *error);

/// loam_noise_warp for `count` points. `moved` may be `points`.
LOAM_API bool loam_noise_warp_points(const loam_noise_desc *desc, const loam_vec2 *points, size_t count,
                                     double distance, loam_vec2 *moved, loam_error *error);

/// Point (i, j, k) lies at origin + (i, j, k) * step, and its value at index (j * depth + k) * width + i.
typedef struct loam_noise_grid {
    loam_vec3 origin, step;
    int32_t width, height, depth; ///< Points along x, y and z.
} loam_noise_grid;

/// The noise on a grid. For fBm this is by far the fastest form. The 2D form ignores y and `height`.
LOAM_API bool loam_noise_grid_2d(const loam_noise_desc *desc, loam_noise_grid grid, float *values, loam_error *error);
LOAM_API bool loam_noise_grid_3d(const loam_noise_desc *desc, loam_noise_grid grid, float *values, loam_error *error);

#endif
