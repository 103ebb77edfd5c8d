// Draws the balls and crates, in the landscape's light.
#pragma once

#include "model/editor.h"

typedef struct body_view {
    uint32_t lit, caster, vertex_array; ///< Made when there is first a body to draw.
    const body_list *bodies;
    loam_vec3 eye;
} body_view;

/// Makes a frame cast the bodies' shadows.
void body_view_begin(body_view *view, const body_list *bodies, const loam_camera *camera, loam_frame *frame);

/// After that frame has been rendered.
bool body_view_draw(const body_view *view, loam_renderer *renderer, const loam_camera *camera, double aspect,
                    loam_error *error);

void body_view_free(body_view *view);
