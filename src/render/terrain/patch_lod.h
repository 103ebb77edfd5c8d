// Which patches of a heightfield a view needs, and where they lie.
#pragma once

#include "render/scene/scene.h"

typedef struct patch_selection {
    loam_patch *patches; ///< Nearest first.
    size_t capacity;
    int64_t count;
    uint64_t hash; ///< Of what they were selected for.
    double thrift; ///< Scales ranges down while the tile cache is too small for them.
} patch_selection;

/// Sizes the tile cache for the camera's view.
bool lm_ground_begin_frame(loam_renderer *renderer, const pass_view *view, loam_error *error);

/// Fills the renderer's selection. Returns its count, or -1.
int64_t lm_patches_select(loam_renderer *renderer, const scene_terrain *land, const pass_view *view, loam_error *error);

/// Metres within which a heightfield is drawn from its own samples, unmorphed.
double lm_ground_exact_range(const loam_renderer *renderer, const scene_terrain *land);

/// Metres within which patches are never thinned.
double lm_ground_whole_range(const scene_terrain *land);

/// The sample that a terrain's vertices are counted from, which is near the eye.
loam_window lm_ground_anchor(const scene_terrain *land);

/// loam_patch_list into an array that grows.
int64_t lm_select_patches(const scene *shown, const scene_terrain *land, const loam_detail_desc *desc,
                          loam_patch **patches, size_t *capacity, loam_error *error);

/// In the terrain's space. It may reach past the terrain's end.
loam_box lm_patch_box(const loam_terrain_info *info, const loam_patch *patch);

/// Cells from a sample to the terrain's last, or to a torus's seam.
loam_extent lm_cells_to_end(const loam_terrain_info *info, int64_t x, int64_t z);
