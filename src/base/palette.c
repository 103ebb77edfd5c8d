#include "base/palette.h"

#include <string.h>

void lm_palette_choose(const uint32_t totals[LOAM_MAX_LAYERS], uint8_t palette[LOAM_TILE_LAYERS])
{
    for (int slot = 0; slot < LOAM_TILE_LAYERS; slot++) {
        palette[slot] = (uint8_t)slot;
    }
    for (int layer = LOAM_TILE_LAYERS; layer < LOAM_MAX_LAYERS; layer++) {
        int lightest = LOAM_TILE_LAYERS - 1;
        for (int slot = lightest - 1; slot > LOAM_LAYER_GRASS; slot--) {
            lightest =
                slot != LOAM_LAYER_DRY_GRASS && totals[palette[slot]] < totals[palette[lightest]] ? slot : lightest;
        }
        palette[lightest] = totals[layer] > totals[palette[lightest]] ? (uint8_t)layer : palette[lightest];
    }
}

void lm_palette_places(const uint8_t palette[LOAM_TILE_LAYERS], uint8_t places[LOAM_MAX_LAYERS])
{
    memset(places, LOAM_LAYER_DIRT, LOAM_MAX_LAYERS);
    for (int slot = 0; slot < LOAM_TILE_LAYERS; slot++) {
        places[palette[slot] % LOAM_MAX_LAYERS] = (uint8_t)slot;
    }
}
