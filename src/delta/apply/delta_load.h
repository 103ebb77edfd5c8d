// Applying a delta. It is all drafted first, and committed only if the result is what the sender had in mind.
//
// apply.c chooses how and checks the result, load_terrains.c finds or makes each terrain that the delta names,
// load_description.c and load_chunks.c change it, and merge_report.c collects the conflicts.
#pragma once

#include "delta/apply/merge_report.h"
#include "delta/chunk_records.h"
#include "world/edit/chunk_merge.h"
#include "world/edit/draft.h"

/// What a terrain will know of the deltas that it has had, once this one is committed.
typedef struct staged_receipt {
    terrain *land;
    received_description description;
    bool was_received; ///< Its own flag, to put back after a failure.
} staged_receipt;

struct delta_load {
    draft edit;
    const loam_rect *area; ///< May be NULL.
    bool is_update;
    bool drops_own_edits;  ///< They are taken back even where the delta has no change.
    bool is_other_version; ///< The world is not the delta's base, so conflicts are to be expected.
    bool is_rebuilt;       ///< Nor was it saved from that base, so its terrains may have other ids.
    merge_policy policy;
    ARRAY_OF(staged_receipt) receipts;
    merge_report report;

    // Of the terrain in hand.
    terrain *land;  ///< NULL where this world no longer has it.
    grid sent_grid; ///< It differs from the terrain's own where a patch has resized that.
    /// Caves on another lattice than this world's are loaded into `land` here, and then resampled into `own_caves`.
    draft side;
    terrain *own_caves;
};

/// Loads the frames of one segment, or of an update. It stops before the next segment.
bool lm_load_frames(delta_load *work, byte_reader *frames, loam_error *error);

/// Drafts the changes of a delta of format 1.
bool lm_load_format1(delta_load *work, byte_reader body, loam_error *error);

/// Changes the terrain in hand by the records of a frame.
bool lm_load_records(delta_load *work, byte_reader records, loam_error *error);

/// The terrain's receipt, which is started if need be.
staged_receipt *lm_receipt_of(delta_load *work, terrain *land, loam_error *error);

/// Gives the receipts to their terrains, or drops them.
void lm_receipts_end(delta_load *work, bool is_committed);

/// Takes the properties and biome regions that a sender now has in full, and applies what that changes. `biomes` may be
/// NULL.
bool lm_load_whole_description(delta_load *work, terrain *land, const loam_properties *properties, biome_list *biomes,
                               loam_error *error);

/// Applies the changed properties and biome regions that an entry lists.
bool lm_load_description(delta_load *work, terrain *land, const cJSON *entry, loam_error *error);
