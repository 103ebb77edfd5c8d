// Eight weights can be filtered by a GPU, as layers' ids cannot. A palette says which layer each stands for.
#pragma once

#include <loam/layers.h>
#include <loam/tiles.h>

static inline void total_layers(loam_layer_mix mix, uint32_t totals[LOAM_MAX_LAYERS])
{
    for (int i = 0; i < 4 && mix.weights[i]; i++) {
        totals[mix.ids[i]] += mix.weights[i];
    }
}

/// Each built-in layer has the place of its own number, and gives it up to a painted layer whose total is greater.
/// The two that blades grow on never do.
void lm_palette_choose(const uint32_t totals[LOAM_MAX_LAYERS], uint8_t palette[LOAM_TILE_LAYERS]);

/// Each layer's place. One that has none is drawn as the one in dirt's.
void lm_palette_places(const uint8_t palette[LOAM_TILE_LAYERS], uint8_t places[LOAM_MAX_LAYERS]);

/// A byte for each place, the first lowest.
static inline uint64_t weights_in_palette(loam_layer_mix mix, const uint8_t places[LOAM_MAX_LAYERS])
{
    uint64_t weights = 0;
    for (int i = 0; i < 4; i++) {
        weights += (uint64_t)mix.weights[i] << 8 * places[mix.ids[i]];
    }
    return weights;
}
