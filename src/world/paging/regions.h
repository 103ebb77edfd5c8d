// The index from a chunk key to its page. Chunks are grouped in regions of 8 x 8 of one level, and each has a slot that
// holds its page and its height range. The ranges of all levels form the min/max quadtree, or octree for voxels.
//
// A region is open while its slots are in memory. A closed region keeps only its record from the folder's index. A slot
// is "written" if its chunk is stored instead of coming from the fill, and a coarse slot is written if any chunk under
// it is. replace_slot.h changes slots.
#pragma once

#include "world/chunk/key_map.h"
#include "world/world.h"

/// The slots of an open region. Readers use them without a lock, and changes need the pager's mutex.
typedef struct region_slots {
    retiree retiree;
    loam_chunk_key key;                     ///< The region's key.
    _Atomic uint64_t written;               ///< One bit for each slot.
    _Atomic uint64_t ranges[REGION_CHUNKS]; ///< Packed by pack_range. Only written slots have one.
    _Atomic(page *) pages[REGION_CHUNKS];
    /// For a coarse page, a bit for each child that has changed since it was built.
    _Atomic uint8_t stale[REGION_CHUNKS];
    /// When each chunk last changed, or 0 if it has not since the region was opened.
    _Atomic uint64_t revisions[REGION_CHUNKS];
} region_slots;

/// All members but `key` and `slots` are guarded by the pager's mutex.
typedef struct region {
    loam_chunk_key key;
    _Atomic(region_slots *) slots; ///< NULL while the region is closed.
    region_record record;          ///< As last saved. If the region was never saved, `present` is 0.
    bool unsaved;                  ///< The next save must write it.
    uint64_t revision;             ///< The greatest of its slots' revisions.
    retiree retiree;
} region;

enum {
    /// A terrain's table of shortcuts has this many rows and columns for level 0, and as many again for the rest.
    SHORTCUT_SIDE = 16,
    LEVEL_SHORTCUTS = SHORTCUT_SIDE * SHORTCUT_SIDE
};

/// A region's index in terrain.shortcuts. Nearby regions of the same y and level never get the same index.
static inline uint32_t shortcut_of(loam_chunk_key region_key)
{
    const uint32_t shift = (uint32_t)region_key.y * 87 + (uint32_t)region_key.level * 68;
    const uint32_t place = ((uint32_t)region_key.z * SHORTCUT_SIDE + (uint32_t)region_key.x + shift) % LEVEL_SHORTCUTS;
    return region_key.level > 0 ? place + LEVEL_SHORTCUTS : place;
}

/// Packs a height range into one word, so that it can be read and written atomically.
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

/// The slow path of open_slots_of: the slots of an open region, or NULL. The region's key is passed as four integers,
/// so that the inlined caller need not build a struct.
region_slots *lm_slots_search(const terrain *land, int32_t x, int32_t y, int32_t z, int32_t level);

/// The slots of the region that holds a chunk. The region is read from its file, or created, if need be.
region_slots *lm_slots_open(reader *scope, const terrain *land, loam_chunk_key key, loam_error *error);

/// Like lm_slots_open, but does not create a region. If there is none, it succeeds and sets `*slots` to NULL.
bool lm_slots_find(reader *scope, const terrain *land, loam_chunk_key key, region_slots **slots, loam_error *error);

/// Whether these are still the slots of that chunk, and the region has not been closed. The pager's mutex must be held.
bool lm_slots_are_current(const terrain *land, loam_chunk_key key, const region_slots *slots);

/// The height range of a chunk, given its region's slots or NULL. For an unwritten chunk it is only the fill's bounds.
height_range lm_slot_range(const terrain *land, const region_slots *slots, loam_chunk_key key);

/// Whether any of the region's chunks is resident.
bool lm_slots_hold_chunks(const region_slots *slots);

/// Whether open regions take so much memory that idle ones should be closed.
bool lm_regions_are_many(const loam_world *world);

/// Closes every region that has no resident chunk and no change. For the writer.
void lm_regions_trim_all(loam_world *world);

void lm_regions_destroy(terrain *land);
