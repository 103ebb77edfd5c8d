// Drawing heightfields: one grid, instanced once for each patch.
#pragma once

#include "render/gl.h"
#include "render/scene.h"

typedef struct patch_instance patch_instance;
typedef struct claimed_patch claimed_patch;

typedef struct ground_state {
    GLuint vertex_array, indices, instance_buffer;
    loam_patch *patches;
    claimed_patch *claimed;
    patch_instance *instances;
    size_t patch_capacity, claimed_capacity, instance_capacity;
    int64_t selected; ///< Patches in the last selection.
    uint64_t selection_hash;
    double thrift; ///< Scales ranges down while the tile cache is too small for them.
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

/// Sizes the tile cache for the camera's view.
bool lm_ground_begin_frame(loam_renderer *renderer, const pass_view *view, loam_error *error);

/// Voxels and caves too. The terrain's uniforms must be in place.
bool lm_ground_draw(loam_renderer *renderer, const scene_terrain *land, const pass_view *view, ground_pass pass,
                    loam_error *error);

/// The shader options that all of a terrain has in a pass.
uint32_t lm_ground_options(const scene *shown, const scene_terrain *land, ground_pass pass);

/// Metres within which a heightfield is drawn with its own triangles, unmorphed.
double lm_ground_exact_range(const loam_renderer *renderer, const scene_terrain *land);

/// The sample that a terrain's vertices are counted from, which is near the eye.
loam_window lm_ground_anchor(const scene_terrain *land);

/// loam_patch_list into an array that grows.
int64_t lm_select_patches(const scene *shown, const scene_terrain *land, const loam_detail_desc *desc,
                          loam_patch **patches, size_t *capacity, loam_error *error);

/// In the terrain's space. It may reach past the terrain's end.
loam_box lm_patch_box(const loam_terrain_info *info, const loam_patch *patch);

/// Cells from a sample to the terrain's last, or to a torus's seam.
loam_extent lm_cells_to_end(const loam_terrain_info *info, int64_t x, int64_t z);
