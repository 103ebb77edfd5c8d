// A draft gathers changes to a world out of sight of readers, and commits all of them or none.
#pragma once

#include "world/edit/changes.h"

/// What a commit is, which decides whether it is an undo step and what deltas do to it.
typedef enum commit_cause {
    CAUSE_EDIT,
    CAUSE_UNDO,   ///< Or redo.
    CAUSE_REPEAT, ///< A prediction that is made again on top of a delta.
    CAUSE_DELTA
} commit_cause;

struct draft {
    loam_world *world;
    terrain_change *changes;
    key_map *by_terrain; ///< All of those but the first.
    commit_cause cause;
    bool is_predicted;
    bool adds_child;
    bool has_run_hooks; ///< lm_draft_run_hooks has seen all that it holds.
    uint64_t stroke;
    uint64_t prediction;    ///< For CAUSE_REPEAT, the revision that the prediction first made.
    uint32_t predicted_ids; ///< How many it has given out.
    uint32_t next_id;       ///< The least that the world's is after the commit.
    edit_script script;
};

/// A terrain's child as the draft, which may be NULL, would leave it; or NULL. For a reader or the writer.
terrain *lm_child_of(const draft *edit, const terrain *land);

/// Frees all that a draft holds, and leaves it empty. It is also how a draft that was only for working in is ended.
void lm_draft_clear(draft *edit);

/// Takes out the changes that would leave things as they are. The draft must be mended.
bool lm_draft_prune(draft *edit, loam_error *error);

/// An id for a terrain that the draft will add.
uint32_t lm_draft_new_id(draft *edit);

/// The version that the terrain's ground would have after the draft.
uint64_t lm_draft_version(const draft *edit, const terrain *land);

/// Whether the terrain would be in the world after the draft.
bool lm_draft_has(const draft *edit, const terrain *land);

/// The change to a chunk. Where the draft has none, it gains one that leaves the chunk as it is.
chunk_change *lm_draft_chunk(draft *edit, terrain *land, loam_chunk_key key, loam_error *error);

/// Gives a level 0 chunk a page of its own, which takes the chunk even on failure. NULL passes a failure on.
bool lm_draft_put_chunk(draft *edit, terrain *land, loam_chunk_key key, chunk *made, bool is_fill, loam_error *error);

/// The draft's changes to a terrain, or NULL. `edit` may be NULL.
terrain_change *lm_draft_find(const draft *edit, const terrain *land);

/// The page of a chunk as the draft would leave it. `edit` may be NULL. Safe from many threads while none changes it.
page *lm_draft_page(reader *scope, const draft *edit, const terrain *land, loam_chunk_key key, loam_error *error);

/// That page's chunk, valid until the reader ends.
const chunk *lm_draft_read(reader *scope, const draft *edit, const terrain *land, loam_chunk_key key,
                           loam_error *error);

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
