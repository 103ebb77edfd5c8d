// Draws scatter at two levels of detail (LOD): meshes near the camera, and billboard impostors beyond, with a dithered
// cross-fade between them.
#pragma once

#include "render/vegetation/instancing.h"

/// Draws every rule's instances, and then the host's impostors.
bool lm_scatter_draw(scatter_state *scatter, const render_context *context, const pass_view *view, scatter_pass pass,
                     loam_error *error);
