// Draws a frame, by calling each pass in turn with the state that it needs.
#pragma once

#include "render/renderer.h"

/// Draws the gathered scene into the host's framebuffer. `host` is the state that the host had set.
bool lm_draw_frame(loam_renderer *renderer, const gl_state *host, loam_error *error);

/// Draws only the depth of what casts shadows, with the host's depth function. `has_offset` turns polygon offset on.
bool lm_draw_depth(loam_renderer *renderer, const gl_state *host, const pass_view *view, bool has_offset,
                   loam_error *error);

/// Binds the textures of light.glsl to the units from `first_unit` on, and the frame block to `binding`.
void lm_bind_light(const loam_renderer *renderer, uint32_t first_unit, uint32_t binding);
