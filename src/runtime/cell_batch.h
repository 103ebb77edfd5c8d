// Finding many cells at once, so that their cache misses overlap.
#pragma once

#include "runtime/surface.h"

enum {
    MOST_CELLS = 256
};

/// Finds the cells at up to MOST_CELLS points as locate_cell does, gives each its chunk, and fetches its heights. The
/// terrain's local origin lies at `origin`. For use within a reader. A place gets no chunk where that would take more:
/// at the terrain's far edges or beyond it, in a chunk with holes, or in one that is not in memory.
void lm_find_cells(const terrain *land, loam_vec3 origin, const loam_vec2 *points, size_t count, cell_place *places);
