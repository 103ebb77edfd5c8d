// Builds the lowest levels of the min/max tree: the height ranges of a chunk's blocks. Every chunk that is edited,
// generated or read from a file passes through here, so it is vectorised.
#include "heightfield/height_chunk.h"

/// The least and greatest height in each column of samples, within one row of small blocks.
typedef struct column_ranges {
    float low[CHUNK_SIDE], high[CHUNK_SIDE];
} column_ranges;

// Finds the ranges of LANES columns from `x`. Returns the sums of their heights, with which the caller detects NaN: a
// minimum ignores NaN, but a sum does not.
VECTOR_FUNCTION floats range_columns(const float *first_row, int32_t x, column_ranges *columns)
{
    floats sum = floats_load(first_row + x), low = sum, high = sum;
    for (int32_t row = 1; row <= 4; row++) {
        const floats heights = floats_load(first_row + row * CHUNK_SIDE + x);
        low = floats_min(low, heights);
        high = floats_max(high, heights);
        sum += heights;
    }
    floats_store(columns->low + x, low);
    floats_store(columns->high + x, high);
    return sum;
}

// The ranges of four small blocks side by side, starting at column `x`.
static inline void range_four_blocks(const column_ranges *columns, int32_t x, float *low, float *high)
{
    quad least[4], most[4];
    for (int32_t block = 0; block < 4; block++, x += 4) {
        least[block] = quad_min(quad_load(columns->low + x), quad_load(columns->low + x + 1));
        most[block] = quad_max(quad_load(columns->high + x), quad_load(columns->high + x + 1));
    }
    quad_transpose(least);
    quad_transpose(most);
    const quad lowest = quad_min(quad_min(least[0], least[1]), quad_min(least[2], least[3]));
    const quad highest = quad_max(quad_max(most[0], most[1]), quad_max(most[2], most[3]));
    memcpy(low, &lowest, sizeof lowest);
    memcpy(high, &highest, sizeof highest);
}

static inline height_range range_of_all(const block_ranges *blocks)
{
    quad low = quad_load(blocks->low);
    quad high = quad_load(blocks->high);
    for (int32_t row = 1; row < 4; row++) {
        low = quad_min(low, quad_load(blocks->low + 4 * row));
        high = quad_max(high, quad_load(blocks->high + 4 * row));
    }
    return (height_range){MIN(MIN(low[0], low[1]), MIN(low[2], low[3])),
                          MAX(MAX(high[0], high[1]), MAX(high[2], high[3]))};
}

bool KERNEL(lm_build_height_tree)(height_chunk *ground)
{
    column_ranges rows[16];
    floats sum = {0};
    for (int32_t row = 0; row < 16; row++) {
        const float *first = ground->heights + (row * CHUNK_SIDE << SMALL_BLOCK_SHIFT);
        floats row_sum = range_columns(first, CHUNK_SIDE - LANES, &rows[row]);
        for (int32_t x = 0; x < CHUNK_CELLS; x += LANES) {
            row_sum += range_columns(first, x, &rows[row]);
        }
        sum += row_sum;
    }
    for (int32_t large = 0; large < 16; large++) {
        block_ranges *within = &ground->small_blocks[large];
        for (int32_t row = 0; row < 4; row++) {
            range_four_blocks(&rows[large / 4 * 4 + row], large % 4 << LARGE_BLOCK_SHIFT, within->low + 4 * row,
                              within->high + 4 * row);
        }
        const height_range range = range_of_all(within);
        ground->large_blocks.low[large] = range.low;
        ground->large_blocks.high[large] = range.high;
    }
    const height_range range = ground->base.range = range_of_all(&ground->large_blocks);
    return mask_bits(sum < INFINITY) == (1u << LANES) - 1 && range.low >= -(float)LOAM_MAX_HEIGHT &&
           range.high <= (float)LOAM_MAX_HEIGHT;
}
