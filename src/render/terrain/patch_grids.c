#include "render/terrain/patch_grids.h"

#include "base/maths/maths.h"

#include <assert.h>

enum {
    PATCH_SIDE = LOAM_PATCH_CELLS + 1,
    STRIP_CELLS = 8 ///< Rows this short find their vertices still in the GPU's cache.
};

static uint16_t *write_cells(uint16_t *index, int stride, int margin)
{
    const int corners[6] = {0, PATCH_SIDE, 1, 1, PATCH_SIDE, PATCH_SIDE + 1}, end = LOAM_PATCH_CELLS - margin;
    for (int strip = margin; strip < end; strip += STRIP_CELLS * stride) {
        for (int z = margin; z < end; z += stride) {
            for (int x = strip; x < MIN(strip + STRIP_CELLS * stride, end); x += stride) {
                for (int i = 0; i < 6; i++) {
                    *index++ = (uint16_t)(z * PATCH_SIDE + x + corners[i] * stride);
                }
            }
        }
    }
    return index;
}

// A vertex's index, from its place along a side and inwards. Each side is the previous one, given a quarter turn.
static uint16_t vertex_by_side(int side, int along, int inward)
{
    return side == 0 ? (uint16_t)(inward * PATCH_SIDE + along)
                     : vertex_by_side(side - 1, LOAM_PATCH_CELLS - inward, along);
}

// Triangle fans join every vertex of one side to the nearest of the sparser vertices inside.
static uint16_t *write_border(uint16_t *index, int side, int stride)
{
    int hub = stride;
    for (int along = 0; along < LOAM_PATCH_CELLS; along++) {
        if (along == hub + stride / 2 && hub + stride < LOAM_PATCH_CELLS) {
            *index++ = vertex_by_side(side, along, 0);
            *index++ = vertex_by_side(side, hub, stride);
            hub += stride;
            *index++ = vertex_by_side(side, hub, stride);
        }
        *index++ = vertex_by_side(side, along, 0);
        *index++ = vertex_by_side(side, hub, stride);
        *index++ = vertex_by_side(side, along + 1, 0);
    }
    return index;
}

int32_t lm_grids_write(uint16_t indices[MOST_GRID_INDICES], index_run runs[GRIDS])
{
    uint16_t *end = indices;
    for (int grid = 0; grid < GRIDS; grid++) {
        const uint16_t *first = end;
        const int stride = 1 << grid;
        end = write_cells(end, stride, grid > 0 ? stride : 0);
        for (int side = 0; grid > 0 && side < 4; side++) {
            end = write_border(end, side, stride);
        }
        runs[grid] = (index_run){(int32_t)(first - indices), (int32_t)(end - first)};
    }
    assert(end - indices <= MOST_GRID_INDICES);
    return (int32_t)(end - indices);
}
