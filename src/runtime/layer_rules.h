// The rules that say what ground is made of. They run here alone: shaders only blend the result.
#pragma once

#include "terrain/layer_mix.h"

/// What the rules know of one sample.
typedef struct ground_facts {
    float height;         ///< In the world.
    float slope;          ///< 1 - normal.y
    float hollow;         ///< How far the ground lies under its neighbours, in cells. Negative on a crest.
    float fresh_water;    ///< The world level of a river or lake here or beside here, or LOAM_DRY.
    float flow, sediment; ///< From 0 to 1.
    float broad, fine;    ///< Noise from -1 to 1, for patches.
} ground_facts;

loam_layer_mix lm_layers_of(const loam_look *look, const ground_facts *ground, loam_layer_mix paint);
