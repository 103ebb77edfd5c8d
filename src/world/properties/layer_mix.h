// Blending ground layers. A loam_layer_mix holds the splat weights of up to four layers at one sample.
#pragma once

#include <assert.h>
#include <loam/layers.h>

#define LAYER_NAMES                                                                                                    \
    "grass", "dirt", "rock", "sand", "snow", "dry-grass", "gravel", "mud", "layer8", "layer9", "layer10", "layer11",   \
        "layer12", "layer13", "layer14", "layer15", "layer16", "layer17", "layer18", "layer19", "layer20", "layer21",  \
        "layer22", "layer23", "layer24", "layer25", "layer26", "layer27", "layer28", "layer29", "layer30", "layer31"

extern const char *const lm_layer_names[LOAM_MAX_LAYERS + 1];

/// Weights of distinct layers, before they are cut down to the four heaviest.
typedef struct layer_shares {
    int32_t count;
    uint8_t ids[12];
    float weights[12];
} layer_shares;

static inline void add_share(layer_shares *shares, uint8_t id, float weight)
{
    int32_t i = 0;
    while (i < shares->count && shares->ids[i] != id) {
        i++;
    }
    if (i == shares->count) {
        assert((size_t)shares->count < sizeof shares->ids);
        shares->ids[shares->count] = id;
        shares->weights[shares->count++] = 0;
    }
    shares->weights[i] += weight;
}

static inline int32_t mix_total(loam_layer_mix mix)
{
    return mix.weights[0] + mix.weights[1] + mix.weights[2] + mix.weights[3];
}

/// The four heaviest shares, scaled to add up to `total`.
loam_layer_mix lm_mix_of(const layer_shares *shares, int32_t total);

/// Paints `amount`, from 0 to 1, of a layer over `paint`. With LOAM_LAYER_NONE it erases that much paint.
loam_layer_mix lm_mix_painted(loam_layer_mix paint, loam_layer layer, float amount);
