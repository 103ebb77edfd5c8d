#include "heightfield/height_chunk.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"

#include <assert.h>
#include <inttypes.h>

static const uint64_t zero = 0;
static const float dry = LOAM_DRY;

const plane_info lm_channels[CHANNEL_COUNT] = {
    [LOAM_CHANNEL_HEIGHT] = {"height", sizeof(float), .is_smooth = true, .blank = &zero, .rule = MERGE_HEIGHTS},
    [LOAM_CHANNEL_HOLE] = {"hole", 1, .blank = &zero, .derived_bits = LOAM_HOLE_MOUTH},
    [LOAM_CHANNEL_WATER] = {"water", sizeof(float), .blank = &dry},
    [LOAM_CHANNEL_FLOW] = {"flow", 1, .shift = COARSE_SHIFT, .is_smooth = true, .blank = &zero},
    [LOAM_CHANNEL_SEDIMENT] = {"sediment", 1, .shift = COARSE_SHIFT, .is_smooth = true, .blank = &zero},
    [LOAM_CHANNEL_PAINT] = {"paint", sizeof(loam_layer_mix), .blank = &zero},
    [LOAM_CHANNEL_CLEARED] = {"cleared", sizeof(uint32_t), .blank = &zero, .rule = MERGE_BITS},
};

uint32_t lm_height_chunk_channels(const height_chunk *ground)
{
    uint32_t channels = 0;
    for (loam_channel channel = 0; ground && channel < CHANNEL_COUNT; channel++) {
        channels |= ground->planes[channel] ? CHANNEL_BIT(channel) : 0;
    }
    return channels;
}

void lm_fill_blank(loam_channel channel, void *items, size_t count)
{
    if (lm_channels[channel].blank == &zero) {
        memset(items, 0, count * lm_channels[channel].item_size);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        ((float *)items)[i] = *(const float *)lm_channels[channel].blank;
    }
}

static size_t padded_size(loam_channel channel)
{
    return (channel_size(channel) + 7) & ~(size_t)7;
}

height_chunk *lm_height_chunk_create_with_stump_room(const loam_allocator *allocator, const height_chunk *source,
                                                     uint32_t channels, int32_t more_stumps, loam_error *error)
{
    assert(more_stumps >= 0);
    channels |= lm_height_chunk_channels(source);
    const int32_t stumps = source ? source->stump_count : 0;
    size_t size = sizeof(height_chunk) + (size_t)(stumps + more_stumps) * sizeof(uint32_t);
    for (loam_channel channel = LOAM_CHANNEL_HEIGHT + 1; channel < CHANNEL_COUNT; channel++) {
        size += channels & CHANNEL_BIT(channel) ? padded_size(channel) : 0;
    }
    height_chunk *ground = lm_allocate(allocator, 1, size, error);
    if (!ground) {
        return NULL;
    }
    ground->base = (chunk){.size = size};
    ground->planes[LOAM_CHANNEL_HEIGHT] = ground->heights;
    if (source) {
        memcpy(ground->heights, source->heights, sizeof ground->heights);
    }
    char *next = (char *)(ground + 1);
    for (loam_channel channel = LOAM_CHANNEL_HEIGHT + 1; channel < CHANNEL_COUNT; channel++) {
        ground->planes[channel] = NULL;
        if (!(channels & CHANNEL_BIT(channel))) {
            continue;
        }
        ground->planes[channel] = next;
        if (source && source->planes[channel]) {
            memcpy(next, source->planes[channel], channel_size(channel));
        } else {
            lm_fill_blank(channel, next, channel_size(channel) / lm_channels[channel].item_size);
        }
        next += padded_size(channel);
    }
    assert(next + (size_t)(stumps + more_stumps) * sizeof(uint32_t) == (char *)ground + size);
    ground->stumps = (uint32_t *)next;
    ground->stump_count = stumps;
    if (source) {
        memcpy(ground->stumps, source->stumps, (size_t)stumps * sizeof(uint32_t));
    }
    return ground;
}

height_chunk *lm_height_chunk_create(const loam_allocator *allocator, const height_chunk *source, uint32_t channels,
                                     loam_error *error)
{
    return lm_height_chunk_create_with_stump_room(allocator, source, channels, 0, error);
}

// Copies the terrain's last column and row into the part of a plane that lies beyond them.
static void repeat_edge(char *plane, loam_channel channel, loam_extent end)
{
    assert(end.x >= 1 && end.x <= CHUNK_CELLS && end.z >= 1 && end.z <= CHUNK_CELLS);
    const size_t item = lm_channels[channel].item_size;
    const int32_t shift = lm_channels[channel].shift;
    const int32_t side = channel_side(channel);
    const int32_t last_x = (int32_t)last_sample(end.x, shift);
    const int32_t last_z = (int32_t)last_sample(end.z, shift);
    const size_t pitch = (size_t)side * item;
    for (int32_t z = 0; z < side; z++) {
        char *row = plane + (size_t)z * pitch;
        if (z > last_z) {
            memcpy(row, row - pitch, pitch);
            continue;
        }
        for (int32_t x = last_x + 1; x < side; x++) {
            memcpy(row + (size_t)x * item, row + (size_t)last_x * item, item);
        }
    }
}

// Comparing the plane with itself, shifted by one item, shows whether all its items equal the first.
static bool is_blank(const char *plane, loam_channel channel)
{
    const size_t item = lm_channels[channel].item_size;
    return memcmp(plane, lm_channels[channel].blank, item) == 0 &&
           memcmp(plane, plane + item, channel_size(channel) - item) == 0;
}

// Leaves hole samples out of the chunk's range, and counts them. Those on an edge that a neighbouring chunk owns are
// counted there.
static void account_for_holes(chunk_site site, height_chunk *ground, loam_extent end)
{
    const uint8_t *holes = ground->planes[LOAM_CHANNEL_HOLE];
    const loam_extent own = lm_grid_own_samples(site.grid, site.key);
    ground->base.range = NO_RANGE;
    ground->base.has_gaps = true;
    for (int32_t z = 0; z <= end.z; z++) {
        for (int32_t x = 0; x <= end.x; x++) {
            const float height = ground->heights[z * CHUNK_SIDE + x];
            if (holes[z * CHUNK_SIDE + x]) {
                ground->base.holes += x < own.x && z < own.z;
            } else {
                ground->base.range = join_ranges(ground->base.range, (height_range){height, height});
            }
        }
    }
}

static void refuse_heights(chunk_site site, const height_chunk *ground, loam_error *error)
{
    int32_t i = 0;
    while (i + 1 < CHUNK_SAMPLES && fabsf(ground->heights[i]) <= (float)LOAM_MAX_HEIGHT) {
        i++;
    }
    lm_error_set(error, LOAM_ERROR_ARGUMENT,
                 "the height of sample (%" PRId64 ", %" PRId64 ") is %s; heights lie within 10000000 m of zero",
                 (int64_t)site.key.x * CHUNK_CELLS + i % CHUNK_SIDE, (int64_t)site.key.z * CHUNK_CELLS + i / CHUNK_SIDE,
                 isnan(ground->heights[i]) ? "NaN" : "too large");
}

chunk *lm_height_chunk_seal(chunk_site site, height_chunk *ground, loam_error *error)
{
    assert(ground->planes[LOAM_CHANNEL_HEIGHT] == ground->heights);
    const loam_extent end = lm_grid_chunk_end(site.grid, site.key);
    uint64_t hash = 0;
    for (loam_channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!ground->planes[channel]) {
            continue;
        }
        repeat_edge(ground->planes[channel], channel, end);
        if (channel != LOAM_CHANNEL_HEIGHT && is_blank(ground->planes[channel], channel)) {
            ground->planes[channel] = NULL;
        } else {
            hash = hash_mix(hash + (uint64_t)channel, lm_hash(ground->planes[channel], channel_size(channel), 0));
        }
    }
    if (!BEST_KERNEL(lm_build_height_tree)(ground)) {
        refuse_heights(site, ground, error);
        lm_release(site.allocator, ground);
        return NULL;
    }
    ground->base.hash =
        ground->stump_count ? lm_hash(ground->stumps, (size_t)ground->stump_count * sizeof(uint32_t), hash) : hash;
    if (ground->planes[LOAM_CHANNEL_HOLE]) {
        account_for_holes(site, ground, end);
    }
    return &ground->base;
}
