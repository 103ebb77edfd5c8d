// The 3D texture that gives clouds their lumps: Worley's cellular noise, at two sizes.
#include <loam/art.h>

#include "art/painting.h"
#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"

enum {
    BILLOW_SIDE = LOAM_BILLOW_TEXTURE_SIDE,
    BILLOW_TEXELS = BILLOW_SIDE * BILLOW_SIDE * BILLOW_SIDE
};

// Fills a tiling volume with the squared distance to the nearest of `count` random points, in units of `reach`.
static void fill_worley_noise(float *nearest, int count, int reach, uint64_t seed)
{
    for (int i = 0; i < BILLOW_TEXELS; i++) {
        nearest[i] = 1;
    }
    const int last = BILLOW_SIDE - 1, side = 2 * reach + 1;
    for (int bubble = 0; bubble < count; bubble++) {
        const int centre = (int)random_in_range(&seed, 0, BILLOW_TEXELS);
        for (int i = 0; i < side * side; i++) {
            const int y = i % side - reach, z = i / side - reach;
            float *row = nearest + BILLOW_SIDE * (((centre / BILLOW_SIDE + y) & last) +
                                                  BILLOW_SIDE * ((centre / BILLOW_SIDE / BILLOW_SIDE + z) & last));
            for (int x = -reach; x <= reach; x++) {
                const float squared = (float)(x * x + y * y + z * z) / (float)(reach * reach);
                row[(centre + x) & last] = MIN(row[(centre + x) & last], squared);
            }
        }
    }
}

bool loam_billow_texture_bake(const loam_allocator *given, uint8_t *texels, loam_error *error)
{
    if (!texels) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the buffer is NULL");
    }
    const loam_allocator allocator = allocator_or_default(given);
    float *large = lm_allocate(&allocator, (size_t)2 * BILLOW_TEXELS, sizeof *large, error);
    if (!large) {
        return false;
    }
    float *small = large + BILLOW_TEXELS;
    fill_worley_noise(large, 170, 12, 1);
    fill_worley_noise(small, 2200, 5, 2);
    for (int i = 0; i < BILLOW_TEXELS; i++) {
        texels[i] = (uint8_t)(255 - 180 * large[i] - 75 * small[i]);
    }
    lm_release(&allocator, large);
    return true;
}
