// A summary of each tile, in blocks of 8 x 8 cells, that stays on the CPU. It gives the bounds for culling grass, and
// the geometric error for choosing a patch's grid.
#pragma once

#include <loam/tiles.h>

enum {
    BLOCK_CELLS = 8,
    BLOCKS_IN_SIDE = LOAM_CHUNK_CELLS / BLOCK_CELLS,
    BLOCK_HALVINGS = 3
};

typedef struct tile_block {
    float low, high;
    float deepest; ///< The greatest depth of its lakes and rivers.
    /// The geometric error of each halving: the most that ground or water moves when every second sample is left out,
    /// then every second of the rest, and so on.
    float errors[BLOCK_HALVINGS];
} tile_block;

typedef struct tile_blocks {
    tile_block at[BLOCKS_IN_SIDE][BLOCKS_IN_SIDE];
} tile_blocks;

/// Widens a window to all the texels of the blocks that it touches.
loam_window lm_blocks_round(loam_window texels);

/// Measures the blocks within `texels`, which must come from lm_blocks_round.
void lm_blocks_measure(tile_blocks *blocks, const loam_tile *made, loam_window texels);

/// Combines the blocks that these cells touch, taking the extreme of each member.
tile_block lm_blocks_join(const tile_blocks *blocks, loam_window cells);
