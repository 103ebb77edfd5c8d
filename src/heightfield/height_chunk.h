// A heightfield's chunk: 65 x 65 samples in one or more channels, and the lowest levels of the min/max tree.
//
// Neighbouring chunks each hold their shared edge, so a cell never needs two chunks. A chunk is created, filled in and
// then sealed, after which it never changes.
#pragma once

#include <loam/heightfield.h>

#include "world/kind.h"

enum {
    /// A coarse channel keeps every fourth sample.
    COARSE_SHIFT = 2,
    COARSE_SAMPLES = ((CHUNK_CELLS >> COARSE_SHIFT) + 1) * ((CHUNK_CELLS >> COARSE_SHIFT) + 1),
    /// Within a chunk, the min/max tree has small blocks of 4 x 4 cells and large blocks of 16 x 16.
    SMALL_BLOCK_SHIFT = 2,
    LARGE_BLOCK_SHIFT = 4,
    MOST_STUMPS = 16384
};

#define CHANNEL_COUNT (LOAM_CHANNEL_CLEARED + 1)
#define CHANNEL_BIT(channel) (1u << (channel))

extern const plane_info lm_channels[CHANNEL_COUNT];

static inline int32_t channel_side(loam_channel channel)
{
    return (CHUNK_CELLS >> lm_channels[channel].shift) + 1;
}

static inline size_t channel_size(loam_channel channel)
{
    return (size_t)(channel_side(channel) * channel_side(channel)) * lm_channels[channel].item_size;
}

/// The height ranges of 4 x 4 blocks, row by row. They include the heights of hole samples.
typedef struct block_ranges {
    float low[16], high[16];
} block_ranges;

typedef struct height_chunk {
    chunk base;
    void *planes[CHANNEL_COUNT]; ///< NULL where a channel is blank throughout.
    uint32_t *stumps;            ///< The positions of felled instances (felled_instances.h), in rising order.
    int32_t stump_count;
    block_ranges large_blocks;
    block_ranges small_blocks[16]; ///< Within each large block.
    float heights[CHUNK_SAMPLES];
} height_chunk;

static inline const height_chunk *as_heights(const chunk *base)
{
    return (const height_chunk *)base;
}

/// The hole flags of all four corners of the cell whose first sample has this index.
static inline uint8_t cell_holes(const height_chunk *ground, int32_t index)
{
    const uint8_t *holes = ground->planes[LOAM_CHANNEL_HOLE];
    return holes ? holes[index] | holes[index + 1] | holes[index + CHUNK_SIDE] | holes[index + CHUNK_SIDE + 1] : 0;
}

static inline bool cell_is_hole(const height_chunk *ground, int32_t index)
{
    return cell_holes(ground, index) != 0;
}

/// A mask with the CHANNEL_BIT of each channel that the chunk stores. 0 for NULL.
uint32_t lm_height_chunk_channels(const height_chunk *ground);

/// Sets `count` items to the value that a channel has where it is not stored.
void lm_fill_blank(loam_channel channel, void *items, size_t count);

/// An unsealed copy of `source` that also has the channels in the mask. Where `source` is NULL, the heights are left
/// for the caller to set.
height_chunk *lm_height_chunk_create(const loam_allocator *allocator, const height_chunk *source, uint32_t channels,
                                     loam_error *error);

/// Like lm_height_chunk_create, with room for `more_stumps` beyond those of the source.
height_chunk *lm_height_chunk_create_with_stump_room(const loam_allocator *allocator, const height_chunk *source,
                                                     uint32_t channels, int32_t more_stumps, loam_error *error);

/// Works out the ranges of the blocks and of the chunk. False where a height is NaN or beyond LOAM_MAX_HEIGHT.
DECLARE_KERNEL(bool, lm_build_height_tree, (height_chunk * ground));

/// Finishes a chunk: fills the samples beyond the terrain's edge with copies of that edge, drops blank channels, and
/// works out the min/max tree, the range and the hash. Returns the chunk, or frees it and returns NULL where a height
/// is not finite or is beyond LOAM_MAX_HEIGHT.
chunk *lm_height_chunk_seal(chunk_site site, height_chunk *ground, loam_error *error);
