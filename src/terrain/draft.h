// A draft gathers changes to a world out of sight of readers, and commits all of them or none.
#pragma once

#include "terrain/terrain.h"

typedef struct chunk_change {
    loam_chunk_key key;
    page *before, *after;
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
    terrain_change *next;
};

struct draft {
    loam_world *world;
    terrain_change *changes;
    key_map *by_terrain; ///< All of those but the first.
    bool adds_caves;
    uint64_t stroke;
    uint32_t next_id; ///< The least that the world's is after the commit.
    /// It is no undo step, and reads nothing that it replaces. Its pages may be NULL, for the fill.
    bool is_blind;
};

/// Becomes the world's writer until lm_draft_end.
bool lm_draft_begin(draft *edit, loam_world *world, loam_error *error);

/// Commits the draft as an undo step if `is_ready`, and discards it otherwise. Returns whether it was committed.
bool lm_draft_end(draft *edit, bool is_ready, loam_error *error);

/// Commits with no word to the history. The draft keeps its changes.
bool lm_draft_commit(draft *edit, loam_error *error);

/// The draft's changes to a terrain, or NULL. `edit` may be NULL.
terrain_change *lm_draft_find(const draft *edit, const terrain *land);

/// The page of a chunk as the draft would leave it. `edit` may be NULL. Safe from many threads while none changes it.
page *lm_draft_page(reader *scope, const draft *edit, const terrain *land, loam_chunk_key key, loam_error *error);

/// Adds the keys of a terrain's chunks in the draft, which may be NULL.
bool lm_list_drafted(const terrain *land, const draft *edit, key_list *keys, loam_error *error);

/// Gives a level 0 chunk a new page, to which the draft takes its own reference.
bool lm_draft_put(draft *edit, terrain *land, loam_chunk_key key, page *after, loam_error *error);

const loam_properties *lm_draft_properties(const draft *edit, const terrain *land);
bool lm_draft_set_properties(draft *edit, terrain *land, const loam_properties *properties, loam_error *error);

biome_list *lm_draft_biomes(const draft *edit, const terrain *land);

/// Takes a reference of its own. A new list, which has none yet, is freed on failure.
bool lm_draft_set_biomes(draft *edit, terrain *land, biome_list *list, loam_error *error);

/// Adds a terrain to the world, or takes it out.
bool lm_draft_set_presence(draft *edit, terrain *land, bool is_present, loam_error *error);

void lm_changes_release(loam_world *world, terrain_change *changes);
