// Blades of grass, which the vertex shader makes from their numbers.
#pragma once

#include "render/gpu/gl.h"
#include "render/scene/scene.h"

typedef struct bunch_instance bunch_instance;
typedef struct grass_square grass_square;

typedef struct grass_state {
    GLuint vertex_array, indices, instance_buffer;
    grass_square *squares;
    bunch_instance *bunches;
    size_t square_count, square_capacity, bunch_capacity;
    loam_patch *patches;
    size_t patch_capacity;
} grass_state;

void lm_grass_init(grass_state *grass, const gl_api *gl);
void lm_grass_free(grass_state *grass, const gl_api *gl, const loam_allocator *allocator);

/// The terrain's uniforms must be in place.
bool lm_grass_draw(loam_renderer *renderer, const scene_terrain *land, const pass_view *view, loam_error *error);

/// What darkens the ground between blades, and 1 over the radius within which it does.
float4 lm_grass_shade(const scene *shown, const scene_terrain *land);
