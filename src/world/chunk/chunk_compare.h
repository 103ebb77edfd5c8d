// Finding where two versions of a chunk differ, for any kind of terrain.
#pragma once

#include "world/kind.h"

/// A box of a chunk's samples, from `first` to `last` along x, y and z, in the planes of a mask. It is empty where the
/// mask is.
typedef struct chunk_part {
    uint8_t first[3], last[3];
    uint8_t planes;
} chunk_part;

static const chunk_part NO_PART = {.first = {UINT8_MAX, UINT8_MAX, UINT8_MAX}};
static const chunk_part WHOLE_CHUNK = {.last = {UINT8_MAX, UINT8_MAX, UINT8_MAX}, .planes = UINT8_MAX};

chunk_part lm_parts_joined(chunk_part a, chunk_part b);

/// One plane of a chunk.
typedef struct plane_view {
    const plane_info *info;
    uint8_t *items; ///< NULL where the plane is blank.
    int32_t side, count;
    loam_extent end;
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

/// The first index from `index` on at which two planes differ in more than derived bits, or their count. Samples that
/// lie beyond the terrain's edge are passed over.
int32_t lm_next_difference(const plane_view *one, const plane_view *other, int32_t index);

/// The part that holds only the sample at an index of a plane.
chunk_part lm_part_of_sample(const plane_view *plane, int32_t number, int32_t index);

bool lm_has_mark(const chunk_planes *view, uint32_t mark);

/// The least part that holds every difference between two chunks, derived bits included.
chunk_part lm_chunk_difference(const terrain_kind *kind, chunk_site site, const chunk *one, const chunk *other);

/// Whether two chunks are the same but for what commits derive.
bool lm_chunks_match(const terrain_kind *kind, chunk_site site, const chunk *one, const chunk *other);
