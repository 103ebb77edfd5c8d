// Windows of a heightfield's samples, across chunk borders, edges and seams.
#pragma once

#include "terrain/draft.h"
#include "terrain/height_chunk.h"

/// Refuses a window with no samples, or one beyond the reach of endless land.
bool lm_window_check(loam_window window, int32_t level, loam_error *error);

/// As loam_read_samples, for a checked window. With a draft, level 0 reads as that would leave it.
bool lm_samples_read(const terrain *land, const draft *edit, loam_channel channel, int32_t level, loam_window window,
                     void *samples, loam_error *error);

/// The part of one chunk that an edit covers. Its rows are CHUNK_SIDE items apart.
typedef struct edit_tile {
    loam_window window; ///< Within the edit's window.
    height_chunk *ground;
    int32_t first; ///< The index in each full plane of the window's first sample.
} edit_tile;

/// Changes a tile, from any thread. Chunks share their edges, so a sample's result may depend on its index and on the
/// ground before this edit, but not on the tile.
typedef bool edit_kernel(const void *context, const edit_tile *tile, loam_error *error);

/// The part of a window that lies on the terrain; on a torus, at most one period about its middle. It may be empty.
loam_window lm_window_clip(const grid *shape, loam_window window);

/// Runs a kernel over a clipped window, on copies of the chunks that have the channels in the mask.
bool lm_samples_edit(draft *edit, terrain *land, loam_window window, uint32_t channels, edit_kernel *kernel,
                     const void *context, loam_error *error);
