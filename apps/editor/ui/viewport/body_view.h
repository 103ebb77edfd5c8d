// Draws the dropped balls and crates, with the terrain's lighting and shadows.
#pragma once

#include "model/physics/bodies.h"

#include <loam/render.h>

typedef struct body_view {
    /// The programs for the lit pass and for shadow casting. All three are made when there is first a body to draw.
    uint32_t lit, caster, vertex_array;
    const body_list *bodies;
    loam_vec3 eye;
} body_view;

/// Call this before loam_render. It adds the bodies to the frame's shadow casters.
void body_view_begin(body_view *view, const body_list *bodies, const loam_camera *camera, loam_frame *frame);

/// Call this after loam_render, to draw the bodies themselves.
bool body_view_draw(const body_view *view, loam_renderer *renderer, const loam_camera *camera, double aspect,
                    loam_error *error);

void body_view_free(body_view *view);
