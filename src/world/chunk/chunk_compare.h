// Finding where two versions of a chunk differ, for any kind of terrain.
#pragma once

#include "world/kind.h"

/// A box of samples within a chunk, from `first` to `last` inclusive along x, y and z. `planes` is a bit mask of the
/// planes that it covers. The part is empty if that mask is 0.
typedef struct chunk_part {
    uint8_t first[3], last[3];
    uint8_t planes;
} chunk_part;

static const chunk_part NO_PART = {.first = {UINT8_MAX, UINT8_MAX, UINT8_MAX}};
static const chunk_part WHOLE_CHUNK = {.last = {UINT8_MAX, UINT8_MAX, UINT8_MAX}, .planes = UINT8_MAX};

/// The smallest part that contains both.
chunk_part lm_parts_joined(chunk_part a, chunk_part b);

/// One plane of a chunk.
typedef struct plane_view {
    const plane_info *info;
    uint8_t *items;      ///< NULL where the plane is blank.
    int32_t side, count; ///< Items along x and z, and in all.
    loam_extent end;     ///< The last column and row that lie on the terrain.
} plane_view;

plane_view lm_plane_view(const terrain_kind *kind, const chunk_planes *view, int32_t plane);

/// An item's bytes as a number, without its derived bits.
static inline uint64_t item_at(const plane_view *plane, int32_t index)
{
    const size_t size = plane->info->item_size;
    const uint8_t *item = plane->items ? plane->items + (size_t)index * size : plane->info->blank;
    if (size == 1) {
        return *item & ~plane->info->derived_bits;
    }
    uint32_t halves[2] = {0};
    memcpy(&halves[0], item, sizeof(uint32_t));
    if (size == sizeof(uint64_t)) {
        memcpy(&halves[1], item + sizeof(uint32_t), sizeof(uint32_t));
    }
    return halves[0] | (uint64_t)halves[1] << 32;
}

/// Leaves the item's derived bits as they are.
static inline void set_item(const plane_view *plane, int32_t index, uint64_t value)
{
    const size_t size = plane->info->item_size;
    uint8_t *item = plane->items + (size_t)index * size;
    if (size == 1) {
        *item = (uint8_t)((value & ~(uint64_t)plane->info->derived_bits) | (*item & plane->info->derived_bits));
    } else {
        memcpy(item, &value, size);
    }
}

/// The first index from `index` on at which two planes differ, or `count` if there is none. It ignores derived bits,
/// and samples beyond the terrain's edge.
int32_t lm_next_difference(const plane_view *one, const plane_view *other, int32_t index);

/// The part that holds just one sample. `number` is the plane's index in its kind.
chunk_part lm_part_of_sample(const plane_view *plane, int32_t number, int32_t index);

bool lm_has_mark(const chunk_planes *view, uint32_t mark);

/// The smallest part that holds every difference between two chunks, derived bits included.
chunk_part lm_chunk_difference(const terrain_kind *kind, chunk_site site, const chunk *one, const chunk *other);

/// Whether two chunks are equal, ignoring data that commits derive.
bool lm_chunks_match(const terrain_kind *kind, chunk_site site, const chunk *one, const chunk *other);
