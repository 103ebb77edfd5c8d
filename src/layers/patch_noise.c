// The noise that breaks the layers up into patches.
#include "layers/layer_rules.h"

/// Metres across the patches.
#define BROAD_PATCH 140.0
#define FINE_PATCH 23.0

// The noise runs over sample indices, which are exact, so a sample gets the same value in every window.
static void prepare_patches(const grid *shape, double metres, noise_field *field)
{
    // On a survey with large cells the patches grow too, or they would be speckle.
    loam_noise_desc noise = {.seed = (uint32_t)metres,
                             .octaves = 3,
                             .gain = 0.6,
                             .lacunarity = 2.3,
                             .wavelength = metres / MIN(sqrt(shape->cell.x * shape->cell.z), 4.0)};
    if (shape->domain == LOAM_DOMAIN_TORUS) {
        noise.period = (loam_vec2){shape->cells.x, shape->cells.z};
    }
    lm_noise_prepare(&noise, field);
}

void lm_patch_noises(const grid *shape, noise_field *broad, noise_field *fine)
{
    prepare_patches(shape, BROAD_PATCH, broad);
    prepare_patches(shape, FINE_PATCH, fine);
}
