// Windows of a heightfield's samples, across chunk borders, edges and seams.
#pragma once

#include "heightfield/height_chunk.h"
#include "world/edit/draft.h"

/// Refuses a window with no samples, or one beyond the reach of endless land.
bool lm_window_check(loam_window window, int32_t level, loam_error *error);

/// As loam_read_samples, for a checked window. With a draft, level 0 reads as that would leave it.
bool lm_samples_read(const terrain *land, const draft *edit, loam_channel channel, int32_t level, loam_window window,
                     void *samples, loam_error *error);

/// Whether lm_samples_read would find all it needs in memory. What is missing is asked for.
bool lm_samples_are_ready(const terrain *land, int32_t level, loam_window window);

/// A byte for each sample: 1 where a hole is cut, or it lies off bounded land. The ground goes on across a mouth.
bool lm_samples_missing(const terrain *land, const draft *edit, int32_t level, loam_window window, uint8_t *missing,
                        loam_error *error);

/// The part of one chunk that an edit covers. Its rows are CHUNK_SIDE items apart.
typedef struct edit_tile {
    loam_window window; ///< Within the edit's window.
    height_chunk *ground;
    int32_t first;         ///< The index in each full plane of the window's first sample.
    loam_extent chunk_end; ///< From lm_grid_chunk_end.
} edit_tile;

/// Changes a tile, from any thread. Chunks share their edges, so a sample's result may depend on its index and on the
/// ground before this edit, but not on the tile.
typedef bool edit_kernel(const void *context, const edit_tile *tile, loam_error *error);

typedef struct edit_recipe {
    edit_kernel *kernel;
    /// Whether the kernel might change a window of any size. It spares the chunks that it would not. May be NULL.
    bool (*touches)(const void *context, loam_window window);
    const void *context;
    uint32_t channels; ///< A mask of those that the kernel writes besides the heights.
} edit_recipe;

/// Runs a kernel on copies of the chunks in a window, which lies on the terrain and within one period of a torus.
bool lm_samples_edit(draft *edit, terrain *land, loam_window window, const edit_recipe *recipe, loam_error *error);

/// As loam_read_layers, for a checked window.
bool lm_layers_read(const terrain *land, int32_t level, loam_window window, loam_layer_mix *mixes, loam_error *error);
