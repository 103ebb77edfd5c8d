// Impostors that the host asked for, in loam_frame.cards. They reuse the instance buffer, with the fade stored in the
// tilt attribute.
#pragma once

#include "render/vegetation/instancing.h"

/// Checks the frame's cards, loads their models and bakes their impostors.
bool lm_host_impostors_prepare(model_library *library, const render_context *context, loam_error *error);

bool lm_host_impostors_draw(scatter_state *scatter, const render_context *context, const pass_view *view,
                            scatter_pass pass, loam_error *error);
