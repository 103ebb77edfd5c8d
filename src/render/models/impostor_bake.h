// Impostor baking: draws each species of a model from 25 directions into atlases of albedo and normals. Distant
// instances are then drawn as billboards that show the nearest of those frames (vegetation/impostor.vert).
#pragma once

#include "render/models/models.h"

/// Bakes a model's impostors, unless it has them. It may change the framebuffer, the viewport and the depth function.
bool lm_impostor_bake(model_library *library, const render_context *context, int32_t index, loam_error *error);
