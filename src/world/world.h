// The world struct, and the rules for threads.
//
// Any number of threads may read a world at once, each inside a `reader`, and they take no lock on data that is in
// memory. One thread at a time may change it (writer.h). Published data is never changed in place: the writer swaps a
// pointer and retires the old object, which is freed once every reader that could see it has ended (base/epoch.h).
//
// The mutexes are locked in this order: `saver`, `writer`, the pager's.
#pragma once

#include "world/baseline/baseline.h"
#include "world/baseline/prediction.h"
#include "world/paging/eviction.h"
#include "world/paging/pager.h"
#include "world/streaming/streamer.h"
#include "world/terrain_list.h"
#include "world/undo/history.h"

/// A world folder on disk, shared by reference count among the world and the terrains that read from it.
typedef struct shared_folder {
    retiree retiree;
    _Atomic int32_t references;
    folder folder;
    /// The checksum of the world.json that describes the files that the world reads there.
    uint64_t identity;
    bool is_being_made; ///< The folder already holds this world's regions, but not yet its world.json.
} shared_folder;

/// What the world last read or wrote at a path. See save/known_paths.h.
typedef struct known_path {
    char *path;
    uint64_t identity; ///< The checksum of the world.json there, or 0 if there was none.
} known_path;

typedef struct held_asset held_asset;

struct loam_world {
    loam_world_desc desc;
    const terrain_kind *const *kinds; ///< Indexed by loam_kind, and ended by NULL.
    _Atomic(terrain_list *) terrains;
    _Atomic(held_asset *) assets;
    _Atomic uint64_t revision; ///< Rises with each commit.
    _Atomic uint64_t bytes_read;
    _Atomic uint64_t reported[64]; ///< Hashes of the messages that lm_world_report has logged.
    struct job_pool *pool;
    pager pager;
    streamer streamer;
    epoch epoch;

    /// Held by whoever changes the world or takes a snapshot of it. It guards the members from here to `predictions`.
    system_mutex writer;
    bool is_writing;
    uint32_t next_id; ///< For the next terrain that is added.
    /// Where the world was opened or last saved. Changing it needs the pager's mutex too, for readers of assets.
    shared_folder *folder;
    history history;
    world_baseline baseline;
    prediction_list predictions;

    /// Held from the start of a save to its end. It guards `known_paths`.
    system_mutex saver;
    ARRAY_OF(known_path) known_paths;
};

/// A read-side critical section. Chunks, terrains and placements that are reached inside it stay valid until it ends.
/// Nothing retired can be freed meanwhile, so long work should end its reader and begin another as it goes.
struct reader {
    loam_world *world;
    epoch_ticket *ticket;
    bool has_loaded;  ///< Memory use has grown, so reader_end checks the budget.
    bool never_waits; ///< query_chunk fails with LOAM_ERROR_PENDING instead of loading a chunk.
};

/// The folder that the world reads from, or NULL. It is valid until the caller's reader ends.
const folder *lm_world_folder(const loam_world *world);

static inline reader reader_begin(const loam_world *world)
{
    // Paging changes the internals of a const world, but never the result of a query.
    loam_world *inner = (loam_world *)world;
    return (reader){.world = inner, .ticket = epoch_enter(&inner->epoch)};
}

static inline void reader_end(const reader *scope)
{
    epoch_leave(scope->ticket);
    if (scope->has_loaded) {
        lm_world_reclaim(scope->world);
    }
}

/// Fails where `world` is NULL.
bool lm_world_given(const loam_world *world, loam_error *error);

/// Finds a terrain, for a reader or the writer. Returns NULL, with LOAM_ERROR_TERRAIN, if there is none.
terrain *lm_world_find(const loam_world *world, loam_terrain handle, loam_error *error);

/// Logs a failure that the caller has no way to return. A message that was logged recently is not repeated.
void lm_world_report(const loam_world *world, const loam_error *failure);

/// Frees an allocation that starts with a retiree, once no reader can see it.
void lm_retire_block(loam_world *world, retiree *block);

/// A shared folder with one reference. No file is touched yet.
shared_folder *lm_shared_folder_create(loam_world *world, const char *path, loam_error *error);

/// Makes `*holder` refer to `place`, and updates both reference counts. Either may be NULL.
void lm_shared_folder_assign(loam_world *world, shared_folder **holder, shared_folder *place);
