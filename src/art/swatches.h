// The textures ("swatches") of the built-in ground layers, painted from noise, blades and stones.
#pragma once

#include <loam/art.h>

#include "art/painting.h"

enum {
    SWATCH_SIDE = LOAM_SWATCH_SIDE,
    SWATCH_TEXELS = SWATCH_SIDE * SWATCH_SIDE
};

/// A texture while it is painted. Colours are later divided by their mean, so only their variation matters. Heights are
/// in texels.
typedef struct swatch {
    paint colours[SWATCH_TEXELS];
    float heights[SWATCH_TEXELS];
    float broad[SWATCH_TEXELS], fine[SWATCH_TEXELS]; ///< Noise to paint from.
} swatch;

void lm_swatch_paint(swatch *painted, int32_t layer);
