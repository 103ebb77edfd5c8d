// The shade of scatter, seen from above: how much sky it hides from the ground, and its shadows beyond the cascades.
// Each stand is stamped into two maps when it first comes into view, and they are wiped when they move.
#pragma once

#include "render/gpu/gl.h"
#include "render/vegetation/scatter_cells.h"

enum {
    CANOPY_MAPS = 2
};

typedef struct canopy_map {
    loam_vec3 centre;
    double size;
    uint64_t hash;    ///< Of all else that it was stamped from.
    uint32_t edition; ///< Stands that have this number are in it.
} canopy_map;

typedef struct canopy {
    texture texture;
    GLuint framebuffer;
    canopy_map maps[CANOPY_MAPS]; ///< The nearer first.
    bool is_used;
} canopy;

/// Wipes the maps that are out of date. It may change the framebuffer and the viewport.
void lm_canopy_begin(loam_renderer *renderer);

/// Stamps those of a grove's stands that are not in the maps yet. It may change the framebuffer and the viewport.
bool lm_canopy_stamp(loam_renderer *renderer, const gpu_model *model, stand *const *stands, int32_t count,
                     loam_error *error);

/// As canopy.glsl has it.
float4 lm_canopy_frame(const loam_renderer *renderer, int32_t map);

void lm_canopy_free(canopy *shade, const gl_api *gl);
