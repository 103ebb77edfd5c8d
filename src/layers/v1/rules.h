// The kernels of version 1 of the layer rules. They are the `apply_to_block` and `apply_to_points` of layer_rules.h.
#pragma once

#include "layers/layer_rules.h"

DECLARE_KERNEL(void, lm_apply_layer_rules, (const layer_block *block, loam_layer_mix *mixes, size_t pitch));
DECLARE_KERNEL(void, lm_apply_rules_to_points,
               (const loam_look *look, const layer_points *points, loam_layer_mix *mixes));
