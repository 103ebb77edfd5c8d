#include "runtime/layer_rules.h"

#include "base/maths.h"

// Rises smoothly from 0 at middle - spread to 1 at middle + spread.
static inline float ramp(float value, float middle, float spread)
{
    const float t = CLAMP((value - middle) / (2 * spread) + 0.5f, 0.0f, 1.0f);
    return t * t * (3 - 2 * t);
}

// Patches that cover about `amount` of the ground where `favour` is noise: none at 0, and all at 1.
static inline float patches(float favour, float amount)
{
    const float centred = 2 * amount - 1;
    return amount <= 0 ? 0 : ramp(favour, -centred * (0.4f + 0.8f * centred * centred), 0.14f);
}

// Thin soil dries first: on crests, and away from where water gathers.
static inline float dry_grass(const loam_look *look, const ground_facts *ground)
{
    const float favour =
        ground->broad + 0.35f * ground->fine - 0.45f * ground->flow * ground->flow - 0.6f * ground->hollow;
    return patches(favour, (float)look->dry_grass);
}

// Dirt shows in patches, where slopes grow too steep for turf, and in gullies that run with water.
static inline float dirt(const loam_look *look, const ground_facts *ground)
{
    const float amount = (float)look->dirt;
    const float steepness = ground->slope / (float)look->rock_slope;
    const float on_slopes = ramp(steepness + 0.35f * ground->fine, 0.95f - 0.6f * amount, 0.2f);
    const float in_gullies = ramp(ground->flow + 0.2f * ground->fine, 0.6f, 0.2f) * ramp(steepness, 0.25f, 0.15f);
    const float in_patches = patches(0.9f * ground->fine - 0.5f * ground->broad - 0.05f, amount);
    return MAX(in_patches, MAX(on_slopes, in_gullies) * MIN(4 * amount, 1.0f) * 0.85f);
}

// The sea lays a beach. Rivers and lakes lay a narrower one.
static inline float sand(const loam_look *look, const ground_facts *ground)
{
    const float reach = (float)look->sand_height * (1 + 0.5f * ground->fine);
    if (reach <= 0) {
        return 0;
    }
    const float by_sea = (ground->height - (float)look->sea_level) / reach;
    const float by_fresh = 4 * (ground->height - MAX(ground->fresh_water, -1e9f)) / reach;
    return 1 - ramp(MIN(by_sea, by_fresh), 1, 0.35f);
}

// Rock breaks through on crests, and sediment buries it.
static inline float rock(const loam_look *look, const ground_facts *ground)
{
    const float steepness = ground->slope / (float)look->rock_slope;
    const float exposure = 1 + 0.3f * ground->fine - 1.2f * ground->hollow - 0.25f * ground->sediment;
    return ramp(steepness * MAX(exposure, 0.6f), 1, 0.18f);
}

// Snow reaches lower down gullies, and slides off cliffs.
static inline float snow(const loam_look *look, const ground_facts *ground)
{
    const float line = (float)look->snow_height;
    const float band = CLAMP(0.06f * (line - (float)look->sea_level), 4.0f, 140.0f);
    const float drift = 1.2f * ground->broad + 0.7f * ground->fine + 0.8f * ground->flow + 7 * ground->hollow;
    const float lying = ramp((ground->height - line) / band + drift, 0, 0.5f);
    return lying * (1 - ramp(ground->slope / (float)look->rock_slope + 0.3f * ground->fine, 1.35f, 0.25f));
}

loam_layer_mix lm_layers_of(const loam_look *look, const ground_facts *ground, loam_layer_mix paint)
{
    // From the top down: each layer covers its part of what those before it left.
    static const uint8_t order[] = {LOAM_LAYER_SNOW, LOAM_LAYER_ROCK,      LOAM_LAYER_SAND,
                                    LOAM_LAYER_DIRT, LOAM_LAYER_DRY_GRASS, LOAM_LAYER_GRASS};
    const float cover[] = {snow(look, ground), rock(look, ground),      sand(look, ground),
                           dirt(look, ground), dry_grass(look, ground), 1};
    layer_shares shares;
    shares.count = 0;
    float left = (float)(255 - MIN(mix_total(paint), 255));
    for (size_t i = 0; i < sizeof order; i++) {
        shares.ids[shares.count] = order[i];
        shares.weights[shares.count] = left * cover[i];
        shares.count += left * cover[i] > 0;
        left -= left * cover[i];
    }
    for (int32_t i = 0; i < 4 && paint.weights[i]; i++) {
        add_share(&shares, paint.ids[i] % LOAM_MAX_LAYERS, paint.weights[i]);
    }
    return lm_mix_of(&shares, 255);
}
