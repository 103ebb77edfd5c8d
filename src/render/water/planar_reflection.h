// The planar reflection: a second picture of the land, at half size, mirrored in the one level of still water that
// fills most of the view. Water at other levels ray marches the occlusion maps instead (water.glsl). In each frame,
// passes.c surveys the water in view, has a level chosen, and draws the scene between lm_reflection_begin and
// lm_reflection_end.
#pragma once

#include "render/gpu/render_context.h"

enum {
    MOST_WATER_LEVELS = 16
};

typedef struct water_level {
    double height; ///< Relative to the eye.
    double size;   ///< In steradians, as the eye would see it with nothing in the way.
} water_level;

typedef struct planar_reflection {
    texture colours, depths;
    GLuint framebuffer;
    water_level levels[MOST_WATER_LEVELS]; ///< What this frame's survey has found.
    int32_t level_count;
    double height;   ///< Of the chosen level, relative to the eye.
    double strength; ///< Fades to 0 as the chosen level loses its lead over the next. At 0 nothing is drawn.
    matrix4 matrix;
} planar_reflection;

/// Forgets the last frame's water. Returns whether this frame may have a planar reflection, and so needs a survey.
bool lm_reflection_begin_survey(planar_reflection *reflection, const render_context *context);

/// Notes `area` square metres of level water round a point, which is relative to the eye.
void lm_reflection_note_water(planar_reflection *reflection, loam_vec3 point, double area);

/// Notes the sea under an eye that is beyond the terrain's edge, where no patch would report it.
void lm_reflection_note_open_sea(planar_reflection *reflection, const scene *shown, const scene_terrain *land);

/// Ends the survey, and sets the height, the strength and the matrix.
void lm_reflection_choose_level(planar_reflection *reflection, const render_context *context);

/// Binds and clears the reflection's framebuffer, and returns the mirrored view. `picture` is the size of the host's
/// viewport. It changes the viewport and the depth function too.
pass_view lm_reflection_begin(planar_reflection *reflection, const render_context *context, loam_extent picture);
void lm_reflection_end(const planar_reflection *reflection, const gl_api *gl);

void lm_reflection_free(planar_reflection *reflection, const gl_api *gl);
