// Version 1 of the layer rules: its patch noise, and the soil under open ground. No change in this folder may alter a
// bit of its output.
#include "layers/v1/rules.h"

#include "base/maths/maths.h"

/// Metres across the patches.
#define BROAD_PATCH 140.0
#define FINE_PATCH 23.0

/// Metres under open ground at which turf has given way to soil, and soil to rock.
#define TURF_DEPTH 0.4f
#define SOIL_DEPTH 1.8f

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

static void prepare_noise(const grid *shape, noise_field *broad, noise_field *fine)
{
    prepare_patches(shape, BROAD_PATCH, broad);
    prepare_patches(shape, FINE_PATCH, fine);
}

static void apply_to_block(const layer_block *block, loam_layer_mix *mixes, size_t pitch)
{
    BEST_KERNEL(lm_apply_layer_rules)(block, mixes, pitch);
}

static void apply_to_points(const loam_look *look, const layer_points *points, loam_layer_mix *mixes)
{
    BEST_KERNEL(lm_apply_rules_to_points)(look, points, mixes);
}

// Under the turf lies dirt. Deeper down, walls and roofs are rock, and floors have patches of gravel.
static dug_layers dig(loam_layer_mix open, float depth, float normal_y, float fine)
{
    const float deep = smoothstepf(0.5f * SOIL_DEPTH, SOIL_DEPTH, depth * (1 + fine));
    const float floor = smoothstepf(0.72f, 0.92f, normal_y + 0.25f * fine);
    const float stony = smoothstepf(-0.1f, 0.2f, fine);
    // Where the open ground is bare rock there is no soil under it.
    const float bare = open.ids[0] == LOAM_LAYER_ROCK ? (float)open.weights[0] / 255 : 0;
    return (dug_layers){.share = smoothstepf(0.1f * TURF_DEPTH, TURF_DEPTH, depth),
                        .rock = MAX(deep, bare) * (1 - floor),
                        .gravel = deep * floor * stony};
}

const layer_rules lm_layer_rules_v1 = {
    .prepare_noise = prepare_noise,
    .apply_to_block = apply_to_block,
    .apply_to_points = apply_to_points,
    .dig = dig,
};
