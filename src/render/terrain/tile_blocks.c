#include "render/terrain/tile_blocks.h"

#include "base/maths/maths.h"

#include <assert.h>

enum {
    BLOCK_SIDE = BLOCK_CELLS + 1
};

static const tile_block no_block = {.low = INFINITY, .high = -INFINITY, .deepest = -INFINITY};

loam_window lm_blocks_round(loam_window texels)
{
    const int64_t x = MAX(texels.x - 1, 0) / BLOCK_CELLS * BLOCK_CELLS;
    const int64_t z = MAX(texels.z - 1, 0) / BLOCK_CELLS * BLOCK_CELLS;
    const int64_t last_x = MIN((texels.x + texels.width + BLOCK_CELLS - 1) / BLOCK_CELLS, BLOCKS_IN_SIDE) * BLOCK_CELLS;
    const int64_t last_z = MIN((texels.z + texels.depth + BLOCK_CELLS - 1) / BLOCK_CELLS, BLOCKS_IN_SIDE) * BLOCK_CELLS;
    return (loam_window){x, z, (int32_t)(last_x - x + 1), (int32_t)(last_z - z + 1)};
}

// Undoes half_bits.
static float half_value(uint16_t half)
{
    return bits_float((uint32_t)(half & 0x8000) << 16 | (uint32_t)(half & 0x7fff) << 13) * 0x1p112f;
}

// A sample that is left out lies halfway along a side of a larger cell, or along its diagonal.
static void raise_errors(float heights[BLOCK_SIDE][BLOCK_SIDE], float errors[BLOCK_HALVINGS])
{
    for (int halving = 0; halving < BLOCK_HALVINGS; halving++) {
        const int step = 1 << halving;
        float most = errors[halving];
        for (int z = 0; z < BLOCK_SIDE; z += step) {
            for (int x = 0; x < BLOCK_SIDE; x += step) {
                const int across = x & step, down = z & step;
                const float between = 0.5f * (heights[z - down][x + across] + heights[z + down][x - across]);
                most = MAX(most, fabsf(heights[z][x] - between));
            }
        }
        errors[halving] = most;
    }
}

static tile_block measure_block(const loam_tile *made, int64_t first_texel)
{
    tile_block block = no_block;
    float ground[BLOCK_SIDE][BLOCK_SIDE], top[BLOCK_SIDE][BLOCK_SIDE];
    for (int z = 0; z < BLOCK_SIDE; z++) {
        for (int x = 0; x < BLOCK_SIDE; x++) {
            const int64_t texel = first_texel + z * LOAM_TILE_SIDE + x;
            const float height = made->heights[texel], depth = half_value(made->depths[texel]);
            ground[z][x] = height;
            top[z][x] = height + MAX(depth, 0);
            block.low = MIN(block.low, height);
            block.high = MAX(block.high, height);
            block.deepest = MAX(block.deepest, depth);
        }
    }
    raise_errors(ground, block.errors);
    if (block.deepest > 0) {
        raise_errors(top, block.errors);
    }
    return block;
}

void lm_blocks_measure(tile_blocks *blocks, const loam_tile *made, loam_window texels)
{
    assert(texels.x % BLOCK_CELLS == 0 && texels.z % BLOCK_CELLS == 0);
    for (int64_t z = texels.z; z + BLOCK_CELLS < texels.z + texels.depth; z += BLOCK_CELLS) {
        for (int64_t x = texels.x; x + BLOCK_CELLS < texels.x + texels.width; x += BLOCK_CELLS) {
            blocks->at[z / BLOCK_CELLS][x / BLOCK_CELLS] = measure_block(made, z * LOAM_TILE_SIDE + x);
        }
    }
}

tile_block lm_blocks_join(const tile_blocks *blocks, loam_window cells)
{
    assert(cells.x >= 0 && cells.z >= 0);
    tile_block all = no_block;
    const int64_t end_x = MIN(cells.x + cells.width, LOAM_CHUNK_CELLS);
    const int64_t end_z = MIN(cells.z + cells.depth, LOAM_CHUNK_CELLS);
    for (int64_t z = cells.z / BLOCK_CELLS; z * BLOCK_CELLS < end_z; z++) {
        for (int64_t x = cells.x / BLOCK_CELLS; x * BLOCK_CELLS < end_x; x++) {
            const tile_block *block = &blocks->at[z][x];
            all.low = MIN(all.low, block->low);
            all.high = MAX(all.high, block->high);
            all.deepest = MAX(all.deepest, block->deepest);
            for (int i = 0; i < BLOCK_HALVINGS; i++) {
                all.errors[i] = MAX(all.errors[i], block->errors[i]);
            }
        }
    }
    return all;
}
