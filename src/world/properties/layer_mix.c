#include "world/properties/layer_mix.h"

#include "base/maths/maths.h"

const char *const lm_layer_names[LOAM_MAX_LAYERS + 1] = {LAYER_NAMES, NULL};

const char *loam_layer_name(loam_layer layer)
{
    return layer >= 0 && layer < LOAM_MAX_LAYERS ? lm_layer_names[layer] : "none";
}

loam_layer_mix lm_mix_of(const layer_shares *shares, int32_t total)
{
    float heaviest[5] = {0};
    uint8_t ids[5] = {0};
    for (int32_t i = 0; i < shares->count; i++) {
        int32_t place = 4;
        for (; place > 0 && shares->weights[i] > heaviest[place - 1]; place--) {
            heaviest[place] = heaviest[place - 1];
            ids[place] = ids[place - 1];
        }
        heaviest[place] = shares->weights[i];
        ids[place] = shares->ids[i];
    }
    loam_layer_mix mix = {0};
    if (heaviest[0] <= 0 || total <= 0) {
        return mix;
    }
    // The lighter three are rounded down and the first gets the remainder, so the first stays the heaviest.
    const float scale = (float)total / (heaviest[0] + heaviest[1] + heaviest[2] + heaviest[3]);
    for (int32_t place = 1; place < 4; place++) {
        mix.weights[place] = (uint8_t)(heaviest[place] * scale + 0.001f);
        mix.ids[place] = mix.weights[place] ? ids[place] : 0;
    }
    mix.weights[0] = (uint8_t)(total - mix_total(mix));
    mix.ids[0] = ids[0];
    return mix;
}

loam_layer_mix lm_mix_painted(loam_layer_mix paint, loam_layer layer, float amount)
{
    if (amount <= 0) {
        return paint;
    }
    layer_shares shares = {0};
    for (int32_t i = 0; i < 4 && paint.weights[i]; i++) {
        add_share(&shares, paint.ids[i], (float)paint.weights[i] * (1 - amount));
    }
    // The total is rounded away from its old value, so that repeated light dabs can reach full paint, or none.
    const float kept = (float)mix_total(paint) * (1 - amount);
    if (layer == LOAM_LAYER_NONE) {
        return lm_mix_of(&shares, (int32_t)kept);
    }
    add_share(&shares, (uint8_t)layer, 255 * amount);
    return lm_mix_of(&shares, MIN((int32_t)(kept + 255 * amount + 0.9f), 255));
}
