// A draft is a transaction on a world. It gathers changes where readers cannot see them, and commit.h then publishes
// all of them or none.
//
// The functions that read through a draft give the world as the draft would leave it. They accept NULL for the draft,
// and then give the world as it is.
#pragma once

#include "world/edit/changes.h"

/// Why a commit is made, which decides how the baseline records it.
typedef enum commit_cause {
    CAUSE_EDIT,
    CAUSE_UNDO,   ///< An undo or a redo.
    CAUSE_REPEAT, ///< A prediction that is reapplied on top of a delta.
    CAUSE_DELTA
} commit_cause;

struct draft {
    loam_world *world;
    terrain_change *changes;
    /// An index of `changes` without the list's head, so that a draft on one terrain needs no map.
    key_map *by_terrain;
    commit_cause cause;
    bool is_predicted;      ///< The commit is recorded as a prediction.
    bool adds_child;        ///< Some change may add a child terrain. It lets lm_child_of skip a search.
    bool has_run_hooks;     ///< Nothing has changed since lm_draft_run_hooks.
    uint64_t stroke;        ///< The brush stroke that this is a dab of, or 0.
    uint64_t prediction;    ///< For CAUSE_REPEAT: the revision that the prediction first produced.
    uint32_t predicted_ids; ///< How many provisional terrain ids the draft has used.
    uint32_t next_id;       ///< The commit raises the world's next_id to this.
    edit_script script;
};

/// A terrain's child, which for a heightfield is its caves, or NULL. For a reader or the writer.
terrain *lm_child_of(const draft *edit, const terrain *land);

/// Frees all that a draft holds, and leaves it empty. This also ends a temporary draft that had no lm_draft_begin.
void lm_draft_clear(draft *edit);

/// Removes the changes that have no effect. lm_draft_run_hooks must have been called. Defined in draft_prune.c.
bool lm_draft_prune(draft *edit, loam_error *error);

/// An id for a terrain that the draft will add.
uint32_t lm_draft_new_id(draft *edit);

/// The version that the terrain's ground would have after the draft.
uint64_t lm_draft_version(const draft *edit, const terrain *land);

/// Whether the terrain would be in the world after the draft.
bool lm_draft_has(const draft *edit, const terrain *land);

/// The change to a level 0 chunk. If the draft has none, it adds one whose `before` and `after` are the present page.
chunk_change *lm_draft_chunk(draft *edit, terrain *land, loam_chunk_key key, loam_error *error);

/// Like lm_draft_put, for a chunk that has no page yet. Takes ownership of `made` even on failure. If `made` is NULL it
/// fails and leaves `error` as it is.
bool lm_draft_put_chunk(draft *edit, terrain *land, loam_chunk_key key, chunk *made, bool is_fill, loam_error *error);

/// The draft's changes to a terrain, or NULL.
terrain_change *lm_draft_find(const draft *edit, const terrain *land);

/// The page of a chunk. Many threads may call this at once, as long as none changes the draft.
page *lm_draft_page(reader *scope, const draft *edit, const terrain *land, loam_chunk_key key, loam_error *error);

/// The chunk of lm_draft_page, valid until the reader ends.
const chunk *lm_draft_read(reader *scope, const draft *edit, const terrain *land, loam_chunk_key key,
                           loam_error *error);

/// Adds the keys of the terrain's chunks that the draft changes.
bool lm_list_drafted(const terrain *land, const draft *edit, key_list *keys, loam_error *error);

/// Replaces a level 0 chunk with the page `after`. The draft takes its own reference.
bool lm_draft_put(draft *edit, terrain *land, loam_chunk_key key, page *after, loam_error *error);

const loam_properties *lm_draft_properties(const draft *edit, const terrain *land);
bool lm_draft_set_properties(draft *edit, terrain *land, const loam_properties *properties, loam_error *error);

biome_list *lm_draft_biomes(const draft *edit, const terrain *land);

/// Replaces the biome regions. The draft takes its own reference; a list that has no other is freed on failure.
bool lm_draft_set_biomes(draft *edit, terrain *land, biome_list *list, loam_error *error);

/// Adds a terrain to the world, or takes it out.
bool lm_draft_set_presence(draft *edit, terrain *land, bool is_present, loam_error *error);
