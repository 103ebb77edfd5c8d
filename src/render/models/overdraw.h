// Reduces the overdraw of foliage: it sorts a model's triangles from front to back, and trims impostors to the model's
// outline.
#pragma once

#include "render/models/models.h"

/// Returns the model's own indices followed by its sorted orders, for the caller to release, or NULL on failure. It
/// sets `made->order_length`.
uint32_t *lm_model_order(gpu_model *made, const loam_allocator *allocator, const loam_model *model, loam_error *error);

/// Sets the `foot_width` and `top_width` of a species whose other members are set.
void lm_species_outline(gpu_species *species, const loam_model *model);
