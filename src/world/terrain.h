// A terrain's insides, and the way to its chunks.
#pragma once

#include "world/baseline/baseline.h"
#include "world/chunk/key_list.h"
#include "world/edit/change_log.h"
#include "world/features/biomes.h"
#include "world/paging/levels.h"
#include "world/paging/regions.h"
#include "world/properties/placement.h"

#include <cJSON.h>

/// What a chunk that was never written reads as. Safe from any thread.
typedef struct fill {
    /// A sealed chunk of any level, the same each time.
    chunk *(*make)(struct fill *self, chunk_site site, loam_error *error);
    /// Limits for one chunk, where they can be closer than `range`. May be NULL. It takes no lock.
    height_range (*range_of)(const struct fill *self, loam_chunk_key key);
    height_range range; ///< Never passed.
    uint64_t hash;
} fill;

typedef struct generated generated;

struct terrain {
    retiree retiree;
    _Atomic(key_map *) regions;
    _Atomic(placement *) placement;
    _Atomic(biome_list *) biomes;
    /// For the writer: the greatest id that it has given a biome region, and the greatest that an edit has removed.
    uint32_t last_biome_id, removed_biome_id;
    _Atomic uint64_t range; ///< Packed by pack_range.
    _Atomic uint64_t revision;
    uint32_t id;
    uint32_t parent_id; ///< Of the terrain that it belongs to and moves with, as caves do with a heightfield. Or 0.
    _Atomic uint32_t child_id; ///< The reverse: a terrain has one child at most.
    int32_t levels;
    grid grid;
    const terrain_kind *kind;
    loam_world *world;
    _Atomic int32_t references; ///< From the world's list, and from undo steps.

    uint64_t first_hash; ///< Its hash when it was made.
    terrain_baseline baseline;
    key_map *snapshot; ///< Of the regions that a running save has to write. For the writer.

    generated *generated; ///< How it was generated, or NULL.
    fill *fill;           ///< Part of its origin. NULL where every chunk is written.

    // Guarded by the pager's mutex.
    shared_folder *folder;
    _Atomic uint64_t holes; ///< Queries read it without.
    uint64_t hash, written_chunks;
    change_log recent;
    /// Open regions by shortcut_of, the latest in each place, which spares most searches of `regions`. Queries read it
    /// without the mutex.
    _Atomic(region_slots *) shortcuts[2 * LEVEL_SHORTCUTS];
};

/// A terrain with one reference and no chunks, not yet in its world. `properties` may be NULL.
terrain *lm_terrain_create(loam_world *world, loam_kind kind, const grid *shape, const loam_properties *properties,
                           loam_error *error);
void lm_terrain_release(terrain *land);

/// Adds a reference to a terrain that a reader has found. False where its last one has just gone.
bool lm_terrain_retain(terrain *land);

/// Begins a reader and finds a terrain. Where there is none it returns NULL, and there is no reader to end.
const terrain *lm_reader_begin_on(reader *scope, const loam_world *world, loam_terrain handle, loam_error *error);

/// A reference to a terrain, for work that outlasts a reader. It stays whole even if it is freed meanwhile.
terrain *lm_terrain_acquire(const loam_world *world, loam_terrain handle, loam_error *error);

/// These fail, and say why, where they are false.
bool lm_terrain_is(const terrain *land, loam_kind kind, loam_error *error);
bool lm_terrain_has_level(const terrain *land, int32_t level, loam_error *error);

loam_transform lm_terrain_transform(const terrain *land);

/// Adds the keys that loam_chunk_list_changed gives.
bool lm_list_changed(const terrain *land, uint64_t since, key_list *keys, loam_error *error);

/// The hash that loam_terrain_info gives.
uint64_t lm_terrain_hash(const terrain *land);

static inline const folder *terrain_folder(const terrain *land)
{
    return land->folder ? &land->folder->folder : NULL;
}

static inline bool terrain_has_chunk(const terrain *land, loam_chunk_key key)
{
    return land->kind->has_chunk(&land->grid, key);
}

static inline chunk_site terrain_site(const terrain *land, loam_chunk_key key)
{
    return (chunk_site){&land->world->desc.allocator, &land->grid, key};
}

/// The slots of the region that holds a chunk, if it is open.
static inline region_slots *open_slots_of(const terrain *land, loam_chunk_key key)
{
    const loam_chunk_key region_key = region_key_of(key);
    region_slots *near = land->shortcuts[shortcut_of(region_key)];
    if (__builtin_expect(near && same_key(near->key, region_key), 1)) {
        return near;
    }
    return lm_slots_search(land, region_key.x, region_key.y, region_key.z, region_key.level);
}

/// The page of a chunk, if it can be had with no work.
static inline page *ready_page(const terrain *land, loam_chunk_key key)
{
    const region_slots *slots = open_slots_of(land, key);
    return slots && (key.level == 0 || !slots->stale[slot_of(key)]) ? slots->pages[slot_of(key)] : NULL;
}

/// A chunk that lies on the terrain, valid until the reader ends.
static inline const chunk *terrain_chunk(reader *scope, const terrain *land, loam_chunk_key key, loam_error *error)
{
    page *found = ready_page(land, key);
    found = found ? found : lm_terrain_page(scope, land, key, error);
    return found ? page_chunk(scope, land, key, found, error) : NULL;
}

/// The chunk for a query: terrain_chunk, or lm_resident_chunk for a reader that never waits.
static inline const chunk *query_chunk(reader *scope, const terrain *land, loam_chunk_key key, loam_error *error)
{
    return scope->never_waits ? lm_resident_chunk(land, key, error) : terrain_chunk(scope, land, key, error);
}
