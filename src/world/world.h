// A world's insides, and readers: the scope within which pointers into a world stay good.
#pragma once

#include "world/baseline/baseline.h"
#include "world/baseline/prediction.h"
#include "world/paging/eviction.h"
#include "world/paging/pager.h"
#include "world/streaming/streamer.h"
#include "world/terrain_list.h"
#include "world/undo/history.h"

/// A folder that the world and its terrains read from.
typedef struct shared_folder {
    retiree retiree;
    _Atomic int32_t references;
    folder folder;
    uint64_t identity;  ///< Of the world.json that goes with the files that the world reads there.
    bool is_being_made; ///< It holds this world's regions, but not yet its world.json.
} shared_folder;

/// What the world last found or left at a path.
typedef struct known_path {
    char *path;
    uint64_t identity; ///< Of the world.json there, or 0 where there was none.
} known_path;

typedef struct held_asset held_asset;

struct loam_world {
    loam_world_desc desc;
    const terrain_kind *const *kinds; ///< By loam_kind, with a NULL at the end.
    _Atomic(terrain_list *) terrains;
    _Atomic(held_asset *) assets;
    _Atomic uint64_t revision;
    _Atomic uint64_t bytes_read;
    _Atomic uint64_t reported[64]; ///< Hashes of what the log has been told.
    struct job_pool *pool;
    pager pager;
    streamer streamer;
    epoch epoch;

    /// Held by whoever changes the world, or takes a snapshot of it. It guards the members down to `saver`.
    system_mutex writer;
    bool is_writing;
    uint32_t next_id;
    shared_folder *folder; ///< Changed under the pager's mutex too, for readers of assets.
    history history;
    world_baseline baseline;
    prediction_list predictions;

    /// Held from the start of a save to its end, and taken before `writer`. It guards the sightings.
    system_mutex saver;
    ARRAY_OF(known_path) known_paths;
};

/// Chunks, terrains and placements that are reached through a reader stay valid until it ends. Nothing retired is
/// freed meanwhile, so long work ends one reader and begins another as it goes.
struct reader {
    loam_world *world;
    epoch_ticket *ticket;
    bool has_loaded;
    bool never_waits; ///< For queries.
};

/// The folder that the world reads from, or NULL. It is valid until the caller's reader ends.
const folder *lm_world_folder(const loam_world *world);

static inline reader reader_begin(const loam_world *world)
{
    // Paging changes a const world's insides, but never an answer.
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

/// For a reader or the writer. NULL, with LOAM_ERROR_TERRAIN, where there is none.
terrain *lm_world_find(const loam_world *world, loam_terrain handle, loam_error *error);

/// Logs a failure that the caller has no way to return, once for each message.
void lm_world_report(const loam_world *world, const loam_error *failure);

/// Frees an allocation that starts with a retiree, once no reader can see it.
void lm_retire_block(loam_world *world, retiree *block);

/// One reference to a folder whose files have not been touched.
shared_folder *lm_shared_folder_create(loam_world *world, const char *path, loam_error *error);

/// Makes `*holder` refer to `place`. Either may be NULL.
void lm_shared_folder_assign(loam_world *world, shared_folder **holder, shared_folder *place);
