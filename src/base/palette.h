// The splat palette of a tile. A GPU can filter layer weights but not layer ids, so a tile has eight weight channels,
// and its palette says which layer each channel stands for.
#pragma once

#include <loam/layers.h>
#include <loam/tiles.h>

/// Adds a sample's weights to each layer's total.
static inline void total_layers(loam_layer_mix mix, uint32_t totals[LOAM_MAX_LAYERS])
{
    for (int i = 0; i < 4 && mix.weights[i]; i++) {
        totals[mix.ids[i]] += mix.weights[i];
    }
}

/// Each built-in layer starts in the channel of its own number, and loses it to a user's layer with a greater total.
/// Grass and dry grass never do, since grass blades grow on them.
void lm_palette_choose(const uint32_t totals[LOAM_MAX_LAYERS], uint8_t palette[LOAM_TILE_LAYERS]);

/// The reverse of a palette: each layer's channel. A layer that has none is drawn with dirt's channel.
void lm_palette_places(const uint8_t palette[LOAM_TILE_LAYERS], uint8_t places[LOAM_MAX_LAYERS]);

/// A sample's weights as one byte for each channel, with channel 0 in the lowest byte.
static inline uint64_t weights_in_palette(loam_layer_mix mix, const uint8_t places[LOAM_MAX_LAYERS])
{
    uint64_t weights = 0;
    for (int i = 0; i < 4; i++) {
        weights += (uint64_t)mix.weights[i] << 8 * places[mix.ids[i]];
    }
    return weights;
}
