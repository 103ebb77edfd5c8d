// The heightfield's terrain_kind, through which generic code handles it, and the operations on chunks that the table
// lists: packing for storage, building coarse levels, and copying for merges.
#include "heightfield/heightfield_kind.h"

#include "base/error.h"
#include "base/memory.h"
#include "heightfield/generated/generated.h"
#include "heightfield/height_chunk.h"
#include "heightfield/resize.h"

#include <assert.h>

/// The bit in a packed chunk's mask of channels that says that stumps follow.
#define HAS_STUMPS CHANNEL_BIT(CHANNEL_COUNT)

// Smooth planes are packed by a predictor that works on floats, so the coarse planes of bytes are widened first.
static bool pack_plane(const loam_allocator *allocator, loam_channel channel, const void *plane, byte_writer *writer,
                       loam_error *error)
{
    const int32_t side = channel_side(channel);
    if (!lm_channels[channel].is_smooth) {
        return lm_pack_items(allocator, plane, (size_t)side * (size_t)side, lm_channels[channel].item_size, writer,
                             error);
    }
    float widened[COARSE_SAMPLES] = {0};
    for (int32_t i = 0; lm_channels[channel].shift && i < COARSE_SAMPLES; i++) {
        widened[i] = ((const uint8_t *)plane)[i];
    }
    BEST_KERNEL(lm_pack_floats)(lm_channels[channel].shift ? widened : plane, side, writer);
    return true;
}

static bool unpack_plane(const loam_allocator *allocator, loam_channel channel, byte_reader *bytes, void *plane,
                         loam_error *error)
{
    const int32_t side = channel_side(channel);
    if (!lm_channels[channel].is_smooth) {
        return lm_unpack_items(allocator, bytes, (size_t)side * (size_t)side, lm_channels[channel].item_size, plane,
                               error);
    }
    float widened[COARSE_SAMPLES] = {0};
    if (!BEST_KERNEL(lm_unpack_floats)(bytes, side, lm_channels[channel].shift ? widened : plane, error)) {
        return false;
    }
    for (int32_t i = 0; lm_channels[channel].shift && i < COARSE_SAMPLES; i++) {
        ((uint8_t *)plane)[i] = (uint8_t)CLAMP(widened[i], 0.0f, 255.0f);
    }
    return true;
}

static bool pack(const loam_allocator *allocator, const chunk *source, byte_writer *writer, loam_error *error)
{
    const height_chunk *ground = as_heights(source);
    *writer->next++ = (uint8_t)(lm_height_chunk_channels(ground) | (ground->stump_count ? HAS_STUMPS : 0));
    if (ground->stump_count) {
        put_bytes(writer, &(uint16_t){(uint16_t)ground->stump_count}, sizeof(uint16_t));
        put_bytes(writer, ground->stumps, (size_t)ground->stump_count * sizeof *ground->stumps);
    }
    for (loam_channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (ground->planes[channel] && !pack_plane(allocator, channel, ground->planes[channel], writer, error)) {
            return false;
        }
    }
    return true;
}

// Reads the mask of channels and the stumps. Returns an unsealed chunk with room for the planes that follow.
static height_chunk *unpack_header(chunk_site site, byte_reader *bytes, loam_error *error)
{
    const uint32_t mask = bytes->next < bytes->end ? *bytes->next++ : 0;
    uint16_t stumps = 0;
    bool is_valid = mask & CHANNEL_BIT(LOAM_CHANNEL_HEIGHT) &&
                    (!(mask & HAS_STUMPS) || take_bytes(bytes, &stumps, sizeof stumps)) && stumps <= MOST_STUMPS;
    height_chunk *ground =
        is_valid ? lm_height_chunk_create_with_stump_room(site.allocator, NULL, mask, stumps, error) : NULL;
    if (ground) {
        ground->stump_count = stumps;
        is_valid = take_bytes(bytes, ground->stumps, stumps * sizeof *ground->stumps);
        for (int32_t i = 1; is_valid && i < stumps; i++) {
            is_valid = ground->stumps[i - 1] < ground->stumps[i];
        }
    }
    if (!is_valid) {
        lm_release(site.allocator, ground);
        lm_error_set(error, LOAM_ERROR_DAMAGED, "a chunk does not decode");
        return NULL;
    }
    return ground;
}

static chunk *unpack(chunk_site site, byte_reader *bytes, loam_error *error)
{
    height_chunk *ground = unpack_header(site, bytes, error);
    for (loam_channel channel = 0; ground && channel < CHANNEL_COUNT; channel++) {
        if (ground->planes[channel] && !unpack_plane(site.allocator, channel, bytes, ground->planes[channel], error)) {
            lm_release(site.allocator, ground);
            return NULL;
        }
    }
    return ground ? lm_height_chunk_seal(site, ground, error) : NULL;
}

// Where this is inlined with a constant count and size, it compiles to a few vector shuffles.
static inline void copy_every_second(char *restrict to, const char *restrict from, int32_t count, size_t item_size)
{
    for (size_t i = 0; i < (size_t)count; i++) {
        memcpy(to + i * item_size, from + 2 * i * item_size, item_size);
    }
}

// Whether a child supplies its last column, and its last row, to its parent. On generated land two children may differ
// along the edge that they share. That edge is always taken from the child that starts with it, so that the result does
// not depend on the order of edits.
static loam_extent supplied_far_edges(chunk_site site, int32_t child)
{
    return (loam_extent){(child & 1) || !lm_grid_has_chunk(site.grid, child_key(site.key, child | 1)),
                         (child & 2) || !lm_grid_has_chunk(site.grid, child_key(site.key, child | 2))};
}

// Copies every second sample of one child's plane into that child's quarter of the parent's plane.
static void coarsen_quarter(chunk_site site, char *plane, const char *child_plane, loam_channel channel, int32_t child)
{
    assert(site.key.level > 0 && child >= 0 && child < 4);
    const size_t item = lm_channels[channel].item_size;
    const int32_t side = channel_side(channel);
    const int32_t half = side / 2;
    const loam_extent far_edges = supplied_far_edges(site, child);
    const int32_t width = half + far_edges.x;
    for (int32_t z = 0; z < half + far_edges.z; z++) {
        char *row = plane + (size_t)(((child >> 1) * half + z) * side + (child & 1) * half) * item;
        if (!child_plane) {
            lm_fill_blank(channel, row, (size_t)width);
        } else if (item == sizeof(float) && side == CHUNK_SIDE) {
            const char *from = child_plane + (size_t)(2 * z * side) * item;
            copy_every_second(row, from, CHUNK_CELLS / 2, sizeof(float));
            copy_every_second(row + (size_t)half * item, from + CHUNK_CELLS * item, far_edges.x, sizeof(float));
        } else {
            copy_every_second(row, child_plane + (size_t)(2 * z * side) * item, width, item);
        }
    }
}

static chunk *coarsen(chunk_site site, const chunk *base, const chunk *const *children, loam_error *error)
{
    uint32_t channels = 0;
    for (int32_t child = 0; child < 4; child++) {
        channels |= lm_height_chunk_channels(as_heights(children[child]));
    }
    height_chunk *ground = lm_height_chunk_create(site.allocator, as_heights(base), channels, error);
    if (!ground) {
        return NULL;
    }
    for (int32_t child = 0; child < 4; child++) {
        for (loam_channel channel = 0; children[child] && channel < CHANNEL_COUNT; channel++) {
            if (ground->planes[channel]) {
                coarsen_quarter(site, ground->planes[channel], as_heights(children[child])->planes[channel], channel,
                                child);
            }
        }
    }
    return lm_height_chunk_seal(site, ground, error);
}

static chunk_planes planes_of(chunk_site site, const chunk *source)
{
    const height_chunk *ground = as_heights(source);
    chunk_planes view = {.side = CHUNK_SIDE,
                         .layers = 1,
                         .end = lm_grid_chunk_end(site.grid, site.key),
                         .marks = ground->stumps,
                         .mark_count = ground->stump_count,
                         .has_derived_data = ground->planes[LOAM_CHANNEL_HOLE] != NULL};
    memcpy(view.planes, ground->planes, sizeof ground->planes);
    return view;
}

static chunk *copy(chunk_site site, const chunk *source, uint32_t planes, const uint32_t *marks, int32_t mark_count,
                   loam_error *error)
{
    const int32_t more = MAX(mark_count - as_heights(source)->stump_count, 0);
    height_chunk *ground =
        lm_height_chunk_create_with_stump_room(site.allocator, as_heights(source), planes, more, error);
    if (!ground) {
        return NULL;
    }
    for (ground->stump_count = 0; ground->stump_count < mark_count; ground->stump_count++) {
        ground->stumps[ground->stump_count] = marks[ground->stump_count];
    }
    return &ground->base;
}

static chunk *seal(chunk_site site, chunk *unsealed, loam_error *error)
{
    return lm_height_chunk_seal(site, (height_chunk *)unsealed, error);
}

const terrain_kind lm_heightfield_kind = {
    .id = LOAM_KIND_HEIGHTFIELD,
    .name = "heightfield",
    .noun = "heightfield",
    .has_scatter = true,
    .child_count = 4,
    .least_chunk_size = sizeof(height_chunk),
    .largest_packed = 160 << 10,
    .grid_fields = &lm_grid_fields,
    .accept_grid = lm_grid_accept,
    .has_chunk = lm_grid_has_chunk,
    .pack = pack,
    .unpack = unpack,
    .coarsen = coarsen,
    .planes = lm_channels,
    .plane_count = CHANNEL_COUNT,
    .most_marks = MOST_STUMPS,
    .planes_of = planes_of,
    .copy = copy,
    .seal = seal,
    .save_origin = lm_generated_save,
    .restore_origin = lm_generated_restore,
    .free_origin = lm_generated_free,
    .recipe_of = lm_generated_recipe,
    .log_changes = lm_change_log_add,
    .reapply_to_successor = lm_reapply_to_successor,
    .streaming = &lm_heightfield_streaming,
    .queries = &lm_heightfield_queries,
    .colliders = &lm_heightfield_colliders,
};
