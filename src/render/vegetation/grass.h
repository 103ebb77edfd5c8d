// Procedural grass. The CPU only culls squares of ground and counts their blades, and the vertex shader makes each
// blade from its number.
#pragma once

#include "render/gpu/render_context.h"
#include "render/terrain/tile_cache.h"

typedef struct bunch_instance bunch_instance;
typedef struct grass_square grass_square;

/// The arrays are scratch space, which each draw fills again.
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

/// The terrain block must be written first. Blades read the ground from tiles of level 0, which this claims.
bool lm_grass_draw(grass_state *grass, tile_cache *tiles, const render_context *context, const scene_terrain *land,
                   const pass_view *view, loam_error *error);

/// For terrain.glsl: the colour that darkens the ground between blades, and in w 1 / the radius within which it does.
float4 lm_grass_shade(const scene *shown, const scene_terrain *land);
