// Keeping the baseline up to date with each commit. All of it is for the writer.
#pragma once

#include "world/baseline/baseline.h"

/// Finds or creates the record of a chunk. A new record retains `base`, which must have been detached from its region
/// file (lm_page_detach).
chunk_record *lm_chunk_record(terrain *land, loam_chunk_key key, page *base, loam_error *error);

/// After a delta, marks chunks as having no own edits any more. If `edit` is NULL that applies to all chunks, and
/// otherwise to those that were predicted or that the draft changes.
void lm_baseline_confirm(terrain *land, const draft *edit);

/// The first half of a commit, which allocates all that lm_baseline_record needs. It may fail, and has no visible
/// effect.
bool lm_baseline_prepare(const draft *edit, loam_error *error);

/// The second half, called once the changes are published. It cannot fail.
void lm_baseline_record(const draft *edit, uint64_t revision);

/// The roster entry of a terrain id, or NULL.
roster_entry *lm_roster_find(const loam_world *world, uint32_t id);
