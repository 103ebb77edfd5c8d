// The 2D noise texture that shaders make clouds, waves and colour variation from.
#include <loam/art.h>

#include "art/painting.h"
#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"

enum {
    NOISE_SIDE = LOAM_NOISE_TEXTURE_SIDE,
    NOISE_TEXELS = NOISE_SIDE * NOISE_SIDE,
    WAVE_COUNT = 120
};

// Adds the slopes of a sea: many sine waves that fit the texture a whole number of times, most of them running roughly
// with the wind.
static void add_waves(float *slope_x, float *slope_z)
{
    float cosines[NOISE_SIDE];
    for (int i = 0; i < NOISE_SIDE; i++) {
        cosines[i] = (float)lm_cos_degrees(360.0 * i / NOISE_SIDE);
    }
    uint64_t seed = 5;
    for (int wave = 0; wave < WAVE_COUNT; wave++) {
        const double angle = random_in_range(&seed, -60, 60) + random_in_range(&seed, -50, 50),
                     cycles = 5 * exp2f(random_in_range(&seed, 0, 3));
        const float x = (float)lm_cos_degrees(angle), z = (float)lm_sin_degrees(angle);
        const int across = (int)lround(cycles * x), down = (int)lround(cycles * z);
        const int phase = (int)random_in_range(&seed, 0, NOISE_SIDE);
        for (int i = 0; i < NOISE_TEXELS; i++) {
            const float slope = cosines[(phase + i % NOISE_SIDE * across + i / NOISE_SIDE * down) & (NOISE_SIDE - 1)] *
                                sqrtf(2.0f / WAVE_COUNT);
            slope_x[i] += slope * x;
            slope_z[i] += slope * z;
        }
    }
}

bool loam_noise_texture_bake(const loam_allocator *given, uint8_t *texels, loam_error *error)
{
    if (!texels) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the texels must not be NULL");
    }
    const loam_allocator allocator = allocator_or_default(given);
    float(*channels)[NOISE_TEXELS] = lm_allocate_zeroed(&allocator, 4, sizeof *channels, error);
    if (!channels) {
        return false;
    }
    lm_paint_noise(channels[0], NOISE_SIDE, (octaves){8, 5, 0.5f, 1});
    lm_paint_noise(channels[1], NOISE_SIDE, (octaves){16, 4, 0.7f, 2});
    add_waves(channels[2], channels[3]);
    for (int i = 0; i < 4 * NOISE_TEXELS; i++) {
        texels[i] = (uint8_t)CLAMP(128 + channels[i % 4][i / 4] * 255 / 7, 0, 255);
    }
    lm_release(&allocator, channels);
    return true;
}
