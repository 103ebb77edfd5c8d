// The record of a change to a world: a linked list with one terrain_change for each terrain, which holds the state
// before and after. A draft builds such a list, and undo steps, predictions and batches keep it.
#pragma once

#include "world/terrain.h"

/// A change to one level 0 chunk.
typedef struct chunk_change {
    loam_chunk_key key;
    page *before, *after;
    chunk_part part; ///< Where the two differ. The commit sets it.
} chunk_change;

/// Whether a change adds its terrain to the world or removes it.
typedef enum presence_change {
    PRESENCE_KEPT,
    PRESENCE_ADDED,
    PRESENCE_REMOVED
} presence_change;

/// All changes to one terrain. It holds a reference to the terrain, and to each page and biome list.
struct terrain_change {
    loam_chunk_key key; ///< The terrain's address, as a key in draft.by_terrain.
    terrain *land;
    key_map *chunks;                          ///< Of chunk_change.
    placement *before, *after;                ///< Owned copies of the properties. NULL if they do not change.
    placement *to_publish;                    ///< One more copy of `after`, which the commit hands to the terrain.
    biome_list *biomes_before, *biomes_after; ///< `biomes_after` is NULL if the biome regions do not change.
    /// The greatest id among the regions that were added, even if they were removed again.
    uint32_t last_biome_id;
    presence_change presence;
    uint64_t version; ///< The version of the terrain's ground before the commit, which sets this.
    terrain_change *next;
};

/// Frees a whole list. Accepts NULL.
void lm_changes_release(loam_world *world, terrain_change *changes);

/// Finds the change to a chunk. If there is none, it adds one with `same` as both pages. It does not update a draft's
/// `by_terrain`, so a draft uses lm_draft_chunk.
chunk_change *lm_changes_chunk(terrain_change **changes, terrain *land, loam_chunk_key key, page *same,
                               loam_error *error);

/// The changes to a terrain, or NULL.
terrain_change *lm_changes_find(terrain_change *changes, const terrain *land);

/// Copies a list, with or without its changes to chunks. `*copy` must be released even on failure.
bool lm_changes_copy(const terrain_change *changes, bool with_chunks, terrain_change **copy, loam_error *error);
