// The terrain struct, its reference counting, and the fast path from a chunk key to a chunk.
//
// A lookup goes from the key to its region's slots (paging/regions.h), to the slot's page (paging/pager.h), to the
// page's chunk. Each step is inline where its result is in memory, and otherwise calls the code that loads it.
//
// The functions are defined in terrain.c, except where a comment names another file.
#pragma once

#include "world/baseline/baseline.h"
#include "world/chunk/key_list.h"
#include "world/edit/change_log.h"
#include "world/features/biomes.h"
#include "world/paging/levels.h"
#include "world/paging/regions.h"
#include "world/properties/placement.h"

#include <cJSON.h>

/// The source of every chunk that was never written, such as the generator of endless land. Safe from any thread.
typedef struct fill {
    /// Makes a sealed chunk of any level. The same key always gives the same chunk.
    chunk *(*make)(struct fill *self, chunk_site site, loam_error *error);
    /// Height bounds for one chunk that are tighter than `range`. It takes no lock. The function may be NULL.
    height_range (*range_of)(const struct fill *self, loam_chunk_key key);
    height_range range; ///< Bounds on the heights of all the fill.
    uint64_t hash;      ///< Identifies the fill's content.
} fill;

typedef struct generated generated;

struct terrain {
    retiree retiree;
    _Atomic(key_map *) regions; ///< Of `region`, by region key.
    _Atomic(placement *) placement;
    _Atomic(biome_list *) biomes;
    /// For the writer: the greatest biome region id that was ever given out, and the greatest that an edit has removed.
    /// The second is saved, so that the id is not used again.
    uint32_t last_biome_id, removed_biome_id;
    _Atomic uint64_t range;    ///< The height range of all its ground, packed by pack_range.
    _Atomic uint64_t revision; ///< The world's revision at the last commit that changed this terrain.
    uint32_t id;
    /// The terrain that this one belongs to and moves with, or 0. Caves are the child of their heightfield.
    uint32_t parent_id;
    _Atomic uint32_t child_id; ///< The terrain whose parent this is, or 0. There is one at most.
    int32_t levels;            ///< Levels of detail (LOD). Level 0 has every sample.
    grid grid;
    const terrain_kind *kind;
    loam_world *world;
    _Atomic int32_t references; ///< Held by the world's list, drafts, undo steps, saves and deltas.

    uint64_t first_hash; ///< lm_terrain_hash when the terrain was made.
    terrain_baseline baseline;
    key_map *snapshot; ///< Of saved_region: the regions that a running save has to write. For the writer.

    generated *generated; ///< How it was generated, or NULL.
    fill *fill;           ///< Owned by the terrain's origin (see terrain_kind). NULL where every chunk is written.

    // Guarded by the pager's mutex.
    shared_folder *folder;  ///< Where its saved regions are read from, or NULL.
    _Atomic uint64_t holes; ///< The number of hole samples. Queries read it without the mutex.
    /// Over the written level 0 chunks: the sum of lm_placed_hash, and their number.
    uint64_t hash, written_chunks;
    change_log recent;
    /// A direct-mapped cache of open regions, indexed by shortcut_of, which spares most searches of `regions`. Queries
    /// read it without the mutex.
    _Atomic(region_slots *) shortcuts[2 * LEVEL_SHORTCUTS];
};

/// A terrain with one reference and no chunks, not yet in its world. `properties` may be NULL. new_terrain.h has the
/// next steps.
terrain *lm_terrain_create(loam_world *world, loam_kind kind, const grid *shape, const loam_properties *properties,
                           loam_error *error);
void lm_terrain_release(terrain *land);

/// Adds a reference to a terrain that a reader has found. Fails if the last reference has just been released.
bool lm_terrain_retain(terrain *land);

/// Begins a reader and finds a terrain. If there is no such terrain it returns NULL, with the reader already ended.
const terrain *lm_reader_begin_on(reader *scope, const loam_world *world, loam_terrain handle, loam_error *error);

/// Finds a terrain and adds a reference, for work that outlasts a reader. The terrain stays usable even if it is
/// removed from the world meanwhile.
terrain *lm_terrain_acquire(const loam_world *world, loam_terrain handle, loam_error *error);

/// These two checks set an error when they return false.
bool lm_terrain_is(const terrain *land, loam_kind kind, loam_error *error);
bool lm_terrain_has_level(const terrain *land, int32_t level, loam_error *error);

loam_transform lm_terrain_transform(const terrain *land);

/// Adds the keys of the level 0 chunks that have changed after a revision. Defined in terrain_info.c.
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

/// The slots of the region that holds a chunk, or NULL if that region is not open.
static inline region_slots *open_slots_of(const terrain *land, loam_chunk_key key)
{
    const loam_chunk_key region_key = region_key_of(key);
    region_slots *near = land->shortcuts[shortcut_of(region_key)];
    if (__builtin_expect(near && same_key(near->key, region_key), 1)) {
        return near;
    }
    return lm_slots_search(land, region_key.x, region_key.y, region_key.z, region_key.level);
}

/// The page of a chunk, or NULL if the page would first have to be read, generated or rebuilt.
static inline page *ready_page(const terrain *land, loam_chunk_key key)
{
    const region_slots *slots = open_slots_of(land, key);
    return slots && (key.level == 0 || !slots->stale[slot_of(key)]) ? slots->pages[slot_of(key)] : NULL;
}

/// A chunk, loaded if need be, and valid until the reader ends. The key must lie on the terrain.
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
