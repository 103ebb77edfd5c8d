// Cascaded shadow maps, for the sharp shadows near the camera.
#pragma once

#include "render/gpu/gl.h"
#include "render/scene/scene.h"

enum {
    MOST_CASCADES = 3
};

typedef struct cascade {
    matrix4 to_texture; ///< From eye-relative positions to texture coordinates and depth.
    loam_window drawn;  ///< The texels that casters go into.
    double end;         ///< Metres along the camera's axis.
    double texel;       ///< Metres across.
    loam_vec3 centre;   ///< Of the sphere that it was drawn for, in the world.
    loam_vec3 eye;      ///< Where the camera was then.
    uint64_t hash;      ///< Of all else that went into it, or 0 where it is not kept.
} cascade;

typedef struct cascade_set {
    texture texture;
    GLuint framebuffer;
    cascade cascades[MOST_CASCADES];
    int32_t count; ///< In the last frame.
} cascade_set;

/// Leaves the host's framebuffer unbound.
bool lm_cascades_draw(loam_renderer *renderer, loam_error *error);
void lm_cascades_free(cascade_set *set, const gl_api *gl);

/// Gives the set a texture of that shape, unless it has one.
void lm_cascades_allocate(cascade_set *set, const gl_api *gl, int32_t side, int32_t layers);
