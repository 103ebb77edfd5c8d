// A terrain's chunks by key: regions of 8 x 8 slots, each with its page and its node of the min/max tree.
//
// A slot is written where it holds more than the fill. A coarse slot is written where any chunk beneath it is.
#pragma once

#include "world/chunk/key_map.h"
#include "world/world.h"

typedef struct region_slots {
    retiree retiree;
    loam_chunk_key key; ///< Its region's.
    _Atomic uint64_t written;
    _Atomic uint64_t ranges[REGION_CHUNKS]; ///< Packed by pack_range. Only written slots have one.
    _Atomic(page *) pages[REGION_CHUNKS];
    _Atomic uint8_t stale[REGION_CHUNKS]; ///< The children that have changed since a coarse page was built.
    _Atomic uint64_t revisions[REGION_CHUNKS];
} region_slots;

/// All but `key` and `slots` is guarded by the pager's mutex.
typedef struct region {
    loam_chunk_key key;
    _Atomic(region_slots *) slots; ///< NULL while the region is closed.
    region_record record;          ///< As last saved. No chunk is present in that of a region never saved.
    bool unsaved;
    uint64_t revision;
    retiree retiree;
} region;

enum {
    /// A terrain's table of shortcuts has this many rows and columns for level 0, and as many again for the rest.
    SHORTCUT_SIDE = 16,
    LEVEL_SHORTCUTS = SHORTCUT_SIDE * SHORTCUT_SIDE
};

/// Regions of one layer and level that lie near one another never share a place.
static inline uint32_t shortcut_of(loam_chunk_key region_key)
{
    const uint32_t shift = (uint32_t)region_key.y * 87 + (uint32_t)region_key.level * 68;
    const uint32_t place = ((uint32_t)region_key.z * SHORTCUT_SIDE + (uint32_t)region_key.x + shift) % LEVEL_SHORTCUTS;
    return region_key.level > 0 ? place + LEVEL_SHORTCUTS : place;
}

static inline uint64_t pack_range(height_range range)
{
    return float_bits(range.low) | (uint64_t)float_bits(range.high) << 32;
}

static inline height_range unpack_range(uint64_t packed)
{
    return (height_range){bits_float((uint32_t)packed), bits_float((uint32_t)(packed >> 32))};
}

/// Adds a region from the index to a terrain that is being opened.
bool lm_region_add_stored(terrain *land, const region_record *record, loam_error *error);

/// The slots of an open region that has no shortcut. Its key comes in parts, which callers then need not put together.
region_slots *lm_slots_search(const terrain *land, int32_t x, int32_t y, int32_t z, int32_t level);

/// The slots of the region that holds a chunk. It is read or made where it must be.
region_slots *lm_slots_open(reader *scope, const terrain *land, loam_chunk_key key, loam_error *error);

/// As lm_slots_open, but a region that does not exist stays so, and gives NULL with success.
bool lm_slots_find(reader *scope, const terrain *land, loam_chunk_key key, region_slots **slots, loam_error *error);

/// Whether these are still the slots of that chunk. The pager's mutex must be held.
bool lm_slots_are_current(const terrain *land, loam_chunk_key key, const region_slots *slots);

/// The range of a chunk, given its region's slots or NULL. Of fill, only its limits are known.
height_range lm_slot_range(const terrain *land, const region_slots *slots, loam_chunk_key key);

bool lm_slots_hold_chunks(const region_slots *slots);

/// Whether open regions take so much memory that idle ones should be closed.
bool lm_regions_are_many(const loam_world *world);

/// Closes the regions that hold nothing resident and nothing changed. For the writer.
void lm_regions_trim_all(loam_world *world);

void lm_regions_destroy(terrain *land);
