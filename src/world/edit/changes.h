#pragma once

#include "world/terrain.h"

typedef struct chunk_change {
    loam_chunk_key key;
    page *before, *after;
    chunk_part part; ///< Where the two differ. The commit sets it.
} chunk_change;

typedef enum presence_change {
    PRESENCE_KEPT,
    PRESENCE_ADDED,
    PRESENCE_REMOVED
} presence_change;

/// It holds a reference to its terrain and to each page.
struct terrain_change {
    loam_chunk_key key; ///< What its draft finds it by.
    terrain *land;
    key_map *chunks;                          ///< Of chunk_change.
    placement *before, *after;                ///< Its own copies, or NULL where the properties stay.
    placement *to_publish;                    ///< One more copy of `after`, which the commit hands to the terrain.
    biome_list *biomes_before, *biomes_after; ///< The second is NULL where the regions stay.
    uint32_t last_biome_id;                   ///< Of the regions that it added, whether or not they stay.
    presence_change presence;
    uint64_t version; ///< That the ground had before the commit, which sets it.
    terrain_change *next;
};

void lm_changes_release(loam_world *world, terrain_change *changes);

/// The change to a chunk in a list that has left its draft. Where there is none, one is added with `same` as both
/// pages.
chunk_change *lm_changes_chunk(terrain_change **changes, terrain *land, loam_chunk_key key, page *same,
                               loam_error *error);

/// The change to a terrain in such a list, or NULL.
terrain_change *lm_changes_find(terrain_change *changes, const terrain *land);

/// A list of its own with the same changes, perhaps without those to chunks. `*copy` must be released even on failure.
bool lm_changes_copy(const terrain_change *changes, bool with_chunks, terrain_change **copy, loam_error *error);
