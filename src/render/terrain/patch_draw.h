// Drawing heightfields: one grid, instanced once for each patch.
#pragma once

#include "render/gpu/gl.h"
#include "render/scene/scene.h"
#include "render/terrain/patch_grids.h"

typedef struct patch_instance patch_instance;
typedef struct claimed_patch claimed_patch;

typedef struct ground_state {
    GLuint vertex_array, indices, instance_buffer;
    index_run grids[GRIDS];
    claimed_patch *claimed;
    patch_instance *instances;
    size_t claimed_capacity, instance_capacity;
} ground_state;

typedef enum ground_pass {
    GROUND_COLOUR,
    GROUND_MIRRORED,
    GROUND_FIND_WATER, ///< Draws nothing, but tells the mirror what is in view.
    GROUND_DEPTH,
    GROUND_WATER_DEPTH, ///< The surfaces of lakes and rivers, which the colour pass has shaded.
} ground_pass;

bool lm_ground_init(ground_state *ground, const gl_api *gl, const loam_allocator *allocator, loam_error *error);
void lm_ground_free(ground_state *ground, const gl_api *gl, const loam_allocator *allocator);

/// Voxels and caves too. The terrain's uniforms must be in place.
bool lm_ground_draw(loam_renderer *renderer, const scene_terrain *land, const pass_view *view, ground_pass pass,
                    loam_error *error);

/// The shader options that all of a terrain has in a pass.
uint32_t lm_ground_options(const scene *shown, const scene_terrain *land, ground_pass pass);
