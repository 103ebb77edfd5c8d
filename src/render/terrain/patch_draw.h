// Draws heightfields. A patch is a square of 32 x 32 cells of one LOD level. All patches are instances of a few shared
// grids, and read their heights from the tile cache.
#pragma once

#include "render/materials/colormaps.h"
#include "render/terrain/ground_pass.h"
#include "render/terrain/patch_grids.h"
#include "render/terrain/patch_lod.h"
#include "render/water/planar_reflection.h"

typedef struct patch_instance patch_instance;
typedef struct claimed_patch claimed_patch;

typedef struct patch_state {
    tile_cache tiles;
    patch_selection selection;
    GLuint vertex_array, indices, instance_buffer;
    index_run grids[GRIDS];
    claimed_patch *claimed; ///< Scratch space for one batch of patches, as is `instances`.
    patch_instance *instances;
    size_t claimed_capacity, instance_capacity;
    bool has_drawn_lakes; ///< Set on drawing a tile that has water. Each frame clears it.
} patch_state;

bool lm_patches_init(patch_state *state, const render_context *context, int32_t tile_megabytes, loam_error *error);
void lm_patches_free(patch_state *state, const gl_api *gl, const loam_allocator *allocator);

/// The terrain block must be written first. A terrain without heights draws nothing.
bool lm_patches_draw(patch_state *state, const colormap *colormaps, const render_context *context,
                     const scene_terrain *land, const pass_view *view, ground_pass pass, loam_error *error);

/// Tells the planar reflection about the still water on the patches in view. It draws nothing.
bool lm_patches_survey_water(patch_state *state, planar_reflection *reflection, const render_context *context,
                             const scene_terrain *land, const pass_view *view, loam_error *error);
