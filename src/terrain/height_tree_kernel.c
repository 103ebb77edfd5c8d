// The lowest levels of the min/max tree, which every chunk that is edited, generated or read must pass through.
#include "terrain/height_chunk.h"

// Four rows of four become their four columns.
static inline void transpose(const quad *rows, quad *columns)
{
    for (int32_t i = 0; i < 4; i++) {
        columns[i] = (quad){rows[0][i], rows[1][i], rows[2][i], rows[3][i]};
    }
}

// The ranges of four blocks side by side, whose first sample is `corner`.
static inline void range_four_blocks(const float *corner, float *low, float *high, quad_mask *is_sound)
{
    quad least[4];
    quad most[4];
    for (int32_t block = 0; block < 4; block++) {
        least[block] = most[block] = quad_load(corner + 4 * block);
        for (int32_t row = 0; row <= 4; row++) {
            const quad left = quad_load(corner + row * CHUNK_SIDE + 4 * block);
            const quad right = quad_load(corner + row * CHUNK_SIDE + 4 * block + 1);
            least[block] = quad_min(least[block], quad_min(left, right));
            most[block] = quad_max(most[block], quad_max(left, right));
            // A minimum passes over NaN, but a sum does not.
            *is_sound &= left + right < INFINITY;
        }
    }
    quad columns[4];
    transpose(least, columns);
    const quad lowest = quad_min(quad_min(columns[0], columns[1]), quad_min(columns[2], columns[3]));
    transpose(most, columns);
    const quad highest = quad_max(quad_max(columns[0], columns[1]), quad_max(columns[2], columns[3]));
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
    quad_mask is_sound = {-1, -1, -1, -1};
    for (int32_t large = 0; large < 16; large++) {
        block_ranges *within = &ground->small_blocks[large];
        const float *corner = ground->heights + ((large / 4 * CHUNK_SIDE + large % 4) << LARGE_BLOCK_SHIFT);
        for (int32_t row = 0; row < 4; row++) {
            range_four_blocks(corner + (row * CHUNK_SIDE << SMALL_BLOCK_SHIFT), within->low + 4 * row,
                              within->high + 4 * row, &is_sound);
        }
        const height_range range = range_of_all(within);
        ground->large_blocks.low[large] = range.low;
        ground->large_blocks.high[large] = range.high;
    }
    const height_range range = ground->base.range = range_of_all(&ground->large_blocks);
    return quad_bits(is_sound) == 15 && range.low >= -(float)LOAM_MAX_HEIGHT && range.high <= (float)LOAM_MAX_HEIGHT;
}
