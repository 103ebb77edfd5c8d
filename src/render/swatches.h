// The textures of the built-in ground layers, painted from noise, blades and stones.
#pragma once

#include "render/painting.h"

enum {
    SWATCH_SIDE = 512,
    SWATCH_TEXELS = SWATCH_SIDE * SWATCH_SIDE,
    BUILT_IN_SWATCHES = 8
};

/// Only how the colours differ from their mean counts. Heights are in texels.
typedef struct swatch {
    paint colours[SWATCH_TEXELS];
    float heights[SWATCH_TEXELS];
    float broad[SWATCH_TEXELS], fine[SWATCH_TEXELS]; ///< Noise to paint from.
} swatch;

void lm_swatch_paint(swatch *painted, int32_t layer);
