// Finds the cells and heights of many points at once, so that their cache misses overlap. Batched height queries,
// vertical rays and the probes of sight lines use it.
#pragma once

#include "base/simd.h"
#include "heightfield/query/surface.h"

enum {
    MOST_CELLS = 256
};

typedef struct found_cells {
    int32_t samples[MOST_CELLS][2]; ///< The x and z of each cell's first sample.
    double shares[MOST_CELLS][2];   ///< Each point's position across its cell, from 0 to 1.
    const height_chunk *grounds[MOST_CELLS];
    double heights[MOST_CELLS]; ///< Local heights, valid only where `grounds` is not NULL.
} found_cells;

/// Finds the cells of 1 to MOST_CELLS points as locate_cell does, and reads their heights. `origin` is where the
/// terrain's local origin lies. The caller must hold a reader. A point that needs the general path gets a NULL chunk:
/// one on or beyond the terrain's far edges, in a chunk with holes, or in a chunk that is not in memory.
DECLARE_KERNEL(void, lm_find_cells,
               (const terrain *land, loam_vec3 origin, const loam_vec2 *points, size_t count, found_cells *found));

static inline cell_place found_place(const found_cells *found, size_t i)
{
    return (cell_place){found->grounds[i],   found->samples[i][0], found->samples[i][1],
                        found->shares[i][0], found->shares[i][1],  0};
}
