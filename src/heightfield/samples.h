// Reading and editing rectangular windows of a heightfield's samples, across chunk borders, the terrain's edges and the
// seam of a torus.
#pragma once

#include "heightfield/height_chunk.h"
#include "world/edit/draft.h"

/// Refuses a window with no samples, or one beyond the reach of endless land.
bool lm_window_check(loam_window window, int32_t level, loam_error *error);

/// Like loam_read_samples, for a window that has been checked. Where `edit` is not NULL, level 0 includes its changes.
bool lm_samples_read(const terrain *land, const draft *edit, loam_channel channel, int32_t level, loam_window window,
                     void *samples, loam_error *error);

/// Whether lm_samples_read would find all its chunks in memory. Those that are missing are requested.
bool lm_samples_are_ready(const terrain *land, int32_t level, loam_window window);

/// Writes a byte for each sample: 1 where a hole is cut or the sample lies outside bounded land, and otherwise 0. The
/// mouth of a cave does not count as missing.
bool lm_samples_missing(const terrain *land, const draft *edit, int32_t level, loam_window window, uint8_t *missing,
                        loam_error *error);

/// The part of one chunk that an edit covers. Its rows are CHUNK_SIDE items apart.
typedef struct edit_tile {
    loam_window window; ///< Within the edit's window.
    height_chunk *ground;
    int32_t first;         ///< The index of the window's first sample in each full-resolution plane.
    loam_extent chunk_end; ///< From lm_grid_chunk_end.
} edit_tile;

/// Changes one tile, on any thread. Neighbouring chunks each hold their shared edge and must agree on it, so a sample's
/// result may depend on its index and on the ground before this edit, but not on which tile it is in.
typedef bool edit_kernel(const void *context, const edit_tile *tile, loam_error *error);

/// What lm_samples_edit does to each chunk.
typedef struct edit_recipe {
    edit_kernel *kernel;
    /// Whether the kernel might change anything in a window, which may have any size. Chunks for which it is false are
    /// not copied. May be NULL.
    bool (*touches)(const void *context, loam_window window);
    const void *context;
    uint32_t channels; ///< A mask of the channels that the kernel writes besides the heights.
} edit_recipe;

/// Runs a kernel on copies of the chunks in a window, and puts the results in the draft. The window must lie on the
/// terrain, and be no larger than one period of a torus.
bool lm_samples_edit(draft *edit, terrain *land, loam_window window, const edit_recipe *recipe, loam_error *error);

/// Like loam_read_layers, for a window that has been checked.
bool lm_layers_read(const terrain *land, int32_t level, loam_window window, loam_layer_mix *mixes, loam_error *error);
