// The index buffers that patches are drawn with. Grid 0 has every vertex. A simplified grid keeps only every second or
// fourth vertex inside, but all of those on its border, so that it meets any neighbour without a crack.
#pragma once

#include <loam/detail.h>

enum {
    GRIDS = 3, ///< Grid n keeps every 2^n-th inner vertex.
    MOST_GRID_INDICES = GRIDS * LOAM_PATCH_CELLS * LOAM_PATCH_CELLS * 6
};

typedef struct index_run {
    int32_t first, count;
} index_run;

/// Writes the grids end to end, and returns how many indices that makes. Vertices are numbered by rows along +z.
int32_t lm_grids_write(uint16_t indices[MOST_GRID_INDICES], index_run runs[GRIDS]);
