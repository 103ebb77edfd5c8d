// Applying a delta. It is all drafted first, and committed only if the result is what the sender had in mind.
//
// apply.c chooses how and checks the result, load_terrains.c finds or makes each terrain that the delta names,
// load_description.c and load_chunks.c change it, and merge_report.c collects the conflicts.
#pragma once

#include "delta/chunk_records.h"
#include "world/edit/chunk_merge.h"
#include "world/edit/draft.h"

#include <loam/delta.h>

/// What a terrain will know of the deltas that it has had, once this one is committed.
typedef struct staged_receipt {
    terrain *land;
    received_description description;
    bool was_received; ///< Its own flag, to put back after a failure.
} staged_receipt;

typedef struct merge_report {
    ARRAY_OF(loam_conflict) conflicts;
    ARRAY_OF(loam_new_id) new_ids;
} merge_report;

typedef struct loading {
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
} loading;

/// Loads the frames of one segment, or of an update. It stops before the next segment.
bool lm_load_frames(loading *work, byte_reader *frames, loam_error *error);

/// Drafts the changes of a delta of format 1.
bool lm_load_format1(loading *work, byte_reader body, loam_error *error);

/// Drafts the way back to the base, for all that deltas and predictions have done to a terrain's ground in the area.
/// With `own_edits_too`, for this world's own edits as well.
bool lm_revert_chunks(loading *work, terrain *land, bool own_edits_too, loam_error *error);

/// Changes the terrain in hand by the records of a frame.
bool lm_load_records(loading *work, byte_reader records, loam_error *error);

/// The terrain's receipt, which is started if need be.
staged_receipt *lm_receipt_of(loading *work, terrain *land, loam_error *error);

/// Gives the receipts to their terrains, or drops them.
void lm_receipts_end(loading *work, bool is_committed);

/// Takes the properties and biome regions that a sender now has in full, and applies what that changes. `biomes` may be
/// NULL.
bool lm_load_whole_description(loading *work, terrain *land, const loam_properties *properties, biome_list *biomes,
                               loam_error *error);

/// Applies the changed properties and biome regions that an entry lists.
bool lm_load_description(loading *work, terrain *land, const cJSON *entry, loam_error *error);

/// `land` may be NULL. `local` is the place on it, or NULL.
bool lm_report_conflict(loading *work, const terrain *land, loam_conflict conflict, const char *what,
                        const loam_rect *local, loam_error *error);
bool lm_report_new_id(loading *work, loam_new_id renamed, loam_error *error);
void lm_report_free(const loam_allocator *allocator, merge_report *report);
void lm_report_log(const loam_log *log, const merge_report *report);

/// Takes the report's lists, or returns NULL.
loam_merge *lm_report_publish(const loam_allocator *allocator, merge_report *report, loam_error *error);
