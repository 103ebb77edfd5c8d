// The canopy maps: the ambient occlusion that vegetation casts on the ground, and its shadows beyond the cascades,
// both seen from above. Each scatter cell is stamped into a near map and a wide one when it first comes into view. A
// map is cleared when it moves, or when the sun or the ground changes.
#pragma once

#include "render/vegetation/scatter.h"

enum {
    CANOPY_MAPS = 2
};

typedef struct canopy_map {
    loam_vec3 centre;
    double size;         ///< Metres along its side.
    uint64_t hash;       ///< Of the sun, the ground and the models that it was stamped from.
    uint32_t generation; ///< Rises when the map is cleared. A scatter cell records it on being stamped.
} canopy_map;

typedef struct canopy {
    texture texture;
    GLuint framebuffer;
    canopy_map maps[CANOPY_MAPS]; ///< The nearer first.
    bool is_used;
} canopy;

/// Clears the maps that are out of date, and stamps the scatter cells in view that they lack. It may change the
/// framebuffer and the viewport.
bool lm_canopy_update(canopy *shade, scatter_state *scatter, const render_context *context, const pass_view *view,
                      loam_error *error);

/// One of loam_canopy_frames in light.glsl, without its w.
float4 lm_canopy_frame(const canopy *shade, loam_vec3 eye, int32_t map);

void lm_canopy_free(canopy *shade, const gl_api *gl);
