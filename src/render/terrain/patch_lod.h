// The renderer's use of LOD on heightfields: it chooses the LOD ranges for the tier and the size of the tile cache,
// and asks the core's quadtree selection (view/lod_selection.c) which patches a view needs.
#pragma once

#include "render/gpu/render_context.h"
#include "render/terrain/tile_cache.h"

typedef struct patch_selection {
    loam_patch *patches; ///< Nearest first.
    size_t capacity;
    int64_t count;
    uint64_t hash;      ///< Of the terrain and the view that they were selected for.
    double range_scale; ///< Multiplies the LOD ranges. It falls below 1 while the tile cache is too small for them.
} patch_selection;

/// Fits the LOD ranges to the tile cache and to the ground that is in memory, and sizes the cache for the view.
bool lm_lod_begin_frame(patch_selection *selection, tile_cache *cache, const render_context *context,
                        const pass_view *view, loam_error *error);

/// Fills the selection with the patches that a view needs. Returns how many there are, or -1 on failure.
int64_t lm_patches_select(patch_selection *selection, const render_context *context, const scene_terrain *land,
                          const pass_view *view, loam_error *error);

/// Metres within which a heightfield is drawn at full detail, with no morphing.
double lm_lod_exact_range(const patch_selection *selection, const render_context *context, const scene_terrain *land);

/// Metres within which patches always get their full grid.
double lm_lod_full_grid_range(const scene_terrain *land);

/// The sample near the eye that a terrain's vertices are counted from, so that floats can hold their positions.
loam_window lm_patch_anchor(const scene_terrain *land);

/// Calls loam_patch_list, growing the array until all the patches fit.
int64_t lm_list_patches(const scene *shown, const scene_terrain *land, const loam_detail_desc *desc,
                        loam_patch **patches, size_t *capacity, loam_error *error);

/// A patch's bounds in the terrain's space. They may reach past the terrain's end.
loam_box lm_patch_box(const loam_terrain_info *info, const loam_patch *patch);

/// The cells from a sample to the terrain's last sample, or to a torus's seam.
loam_extent lm_cells_to_end(const loam_terrain_info *info, int64_t x, int64_t z);
