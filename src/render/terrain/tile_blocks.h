// What the CPU keeps of a tile's shape, for culling grass and for thinning patches.
#pragma once

#include <loam/tiles.h>

enum {
    BLOCK_CELLS = 8,
    BLOCKS_IN_SIDE = LOAM_CHUNK_CELLS / BLOCK_CELLS,
    BLOCK_HALVINGS = 3
};

typedef struct tile_block {
    float low, high;
    float deepest; ///< Of its lakes and rivers.
    /// The most that ground or water moves when every second sample is left out, then every second of the rest, and
    /// so on.
    float strays[BLOCK_HALVINGS];
} tile_block;

typedef struct tile_blocks {
    tile_block at[BLOCKS_IN_SIDE][BLOCKS_IN_SIDE];
} tile_blocks;

/// All the texels of the blocks that have any of these.
loam_window lm_blocks_round(loam_window texels);

/// `texels` must come from lm_blocks_round.
void lm_blocks_measure(tile_blocks *blocks, const loam_tile *made, loam_window texels);

/// The extremes of the blocks that have any of these cells.
tile_block lm_blocks_join(const tile_blocks *blocks, loam_window cells);
