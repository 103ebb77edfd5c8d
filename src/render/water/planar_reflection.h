// The land as still water shows it: a second, smaller picture from under the one level of water that fills most of
// the view. Other water makes do with the relief maps.
#pragma once

#include "render/gpu/gl.h"
#include "render/scene/camera.h"

enum {
    MOST_WATER_LEVELS = 16
};

typedef struct water_level {
    double height; ///< Over the eye.
    double size;   ///< In steradians, as the eye sees it if nothing is in the way.
} water_level;

typedef struct mirror {
    texture colours, depths;
    GLuint framebuffer;
    water_level levels[MOST_WATER_LEVELS];
    int32_t level_count;
    double height;   ///< Of the level that is mirrored, over the eye.
    double strength; ///< It fades out as that level loses its lead. At 0 there is no picture.
    matrix4 matrix;
} mirror;

/// Notes `area` square metres of level water round a point, which is relative to the eye.
void lm_mirror_note_water(mirror *water, loam_vec3 point, double area);

/// Chooses the level, for the frame's uniforms.
bool lm_mirror_plan(loam_renderer *renderer, const pass_view *view, loam_error *error);

/// It changes the framebuffer, the viewport, the depth function and the frame's uniforms.
bool lm_mirror_draw(loam_renderer *renderer, loam_extent picture, loam_error *error);

void lm_mirror_free(mirror *water, const gl_api *gl);
