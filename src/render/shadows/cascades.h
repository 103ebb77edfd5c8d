// Cascaded shadow maps, for the sharp shadows near the camera. This places the cascades and sets up their render
// targets, and passes.c draws the casters into them.
#pragma once

#include "render/gpu/render_context.h"

enum {
    MOST_CASCADES = 3
};

typedef struct cascade {
    matrix4 to_texture; ///< From eye-relative positions to texture coordinates and depth.
    loam_window drawn;  ///< The texels that casters are drawn into.
    double end;         ///< Metres along the camera's axis at which it ends.
    double texel;       ///< Metres across one texel.
    loam_vec3 centre;   ///< Of the sphere that it covers, in the world.
    loam_vec3 eye;      ///< Where the camera was when it was drawn.
    uint64_t hash;      ///< Of everything else that it was drawn from, or 0 where it is not cached.
} cascade;

typedef struct cascade_set {
    texture texture;
    GLuint framebuffer;
    cascade cascades[MOST_CASCADES];
    int32_t count; ///< In the latest frame. 0 where it has no cascades.
} cascade_set;

/// What cascades depend on besides the scene.
typedef struct cascade_inputs {
    uint64_t model_changes; ///< From the model library.
    bool has_reflection;    ///< A planar reflection reads shadows from outside the camera's frustum.
} cascade_inputs;

/// Gives the set a texture of that shape, unless it has one.
void lm_cascades_allocate(cascade_set *set, const gl_api *gl, int32_t side, int32_t layers);

/// Decides how many cascades this frame has, and where each ends. `shadow_size` is that of loam_renderer_desc.
void lm_cascades_plan(cascade_set *set, const render_context *context, int32_t shadow_size);

/// Places a cascade, and returns whether it must be drawn again. If so it is bound and cleared, with polygon offset
/// turned on, and the caller draws the casters with `view`.
bool lm_cascade_begin(cascade_set *set, const render_context *context, cascade_inputs inputs, int32_t index,
                      pass_view *view);

/// For when that drawing has failed.
static inline void cascade_discard(cascade_set *set, int32_t index)
{
    set->cascades[index].hash = 0;
}

void lm_cascades_free(cascade_set *set, const gl_api *gl);
