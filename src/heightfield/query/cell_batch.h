// Finding many cells at once, so that their cache misses overlap.
#pragma once

#include "base/simd.h"
#include "heightfield/query/surface.h"

enum {
    MOST_CELLS = 256
};

typedef struct found_cells {
    int32_t samples[MOST_CELLS][2]; ///< x and z of each cell's first.
    double shares[MOST_CELLS][2];   ///< From 0 to 1 across it.
    const height_chunk *grounds[MOST_CELLS];
    double heights[MOST_CELLS]; ///< Local, for each point that has its chunk.
} found_cells;

/// Finds the cells at from 1 to MOST_CELLS points as locate_cell does, and reads their heights. The terrain's local
/// origin lies at `origin`. For use within a reader. A point gets no chunk where that would take more: at the terrain's
/// far edges or beyond it, in a chunk with holes, or in one that is not in memory.
DECLARE_KERNEL(void, lm_find_cells,
               (const terrain *land, loam_vec3 origin, const loam_vec2 *points, size_t count, found_cells *found));

static inline cell_place found_place(const found_cells *found, size_t i)
{
    return (cell_place){found->grounds[i],   found->samples[i][0], found->samples[i][1],
                        found->shares[i][0], found->shares[i][1],  0};
}
