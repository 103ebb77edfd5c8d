// The state of a delta that is being applied, and the functions that load its frames into the draft. apply.c drives
// them.
#pragma once

#include "delta/apply/merge_report.h"
#include "delta/chunk_records.h"
#include "world/edit/chunk_merge.h"
#include "world/edit/draft.h"

/// A terrain's new received_description, which is stored in its baseline only if the delta is committed.
typedef struct staged_receipt {
    terrain *land;
    received_description description;
    bool was_received; ///< The terrain's former `is_received`, to restore after a failure.
} staged_receipt;

struct delta_load {
    draft edit;
    const loam_rect *area; ///< The world area that the delta is limited to, or NULL.
    bool is_update;
    bool drops_own_edits;  ///< Own edits are reverted even in chunks that the delta does not change.
    bool is_other_version; ///< This world's base is not the delta's, so conflicts are to be expected.
    /// This world does not descend from the delta's base either, so its terrains may have other ids.
    bool is_rebuilt;
    merge_policy policy;
    ARRAY_OF(staged_receipt) receipts;
    merge_report report;

    // The current terrain, which the last FRAME_TERRAIN named.
    terrain *land;  ///< NULL where this world no longer has it.
    grid sent_grid; ///< The sender's grid. It differs from `land`'s if a patch has resized the terrain.
    /// If the sender's caves have another voxel size than this world's, `land` is a temporary terrain in this side
    /// draft. When its frames end, it is resampled into `own_caves`, which is otherwise NULL.
    draft side;
    terrain *own_caves;
};

/// Loads the frames of one segment, or of an update, and stops before the next segment. In load_terrains.c.
bool lm_load_frames(delta_load *work, byte_reader *frames, loam_error *error);

/// Drafts the changes of a delta of format 1. In format1.c.
bool lm_load_format1(delta_load *work, byte_reader body, loam_error *error);

/// Merges the chunk records of one frame into the current terrain. In load_chunks.c.
bool lm_load_records(delta_load *work, byte_reader records, loam_error *error);

/// Finds or starts a terrain's receipt. This and the functions below are in load_description.c.
staged_receipt *lm_receipt_of(delta_load *work, terrain *land, loam_error *error);

/// Stores the receipts in their terrains' baselines if `is_committed`, and discards them otherwise.
void lm_receipts_end(delta_load *work, bool is_committed);

/// Takes a sender's complete properties and biome regions, and applies their difference from what was last received.
/// This world's own changes to anything else stay. `biomes` may be NULL.
bool lm_load_whole_description(delta_load *work, terrain *land, const loam_properties *properties, biome_list *biomes,
                               loam_error *error);

/// Applies the changed properties and biome regions that an entry lists.
bool lm_load_description(delta_load *work, terrain *land, const cJSON *entry, loam_error *error);
