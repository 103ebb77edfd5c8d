#pragma once

#include "world/baseline/baseline.h"

/// The record of a chunk. A new one starts with `base`, which must not depend on a region's file.
chunk_record *lm_chunk_record(terrain *land, loam_chunk_key key, page *base, loam_error *error);

/// Forgets that chunks have changes of this world's own: those that were predicted or are in the draft, or with NULL
/// all.
void lm_baseline_confirm(terrain *land, const draft *edit);

/// The two halves of a commit. The first may fail, and leaves nothing that can be seen.
bool lm_baseline_prepare(const draft *edit, loam_error *error);

void lm_baseline_record(const draft *edit, uint64_t revision);

/// The entry of an id, or NULL.
roster_entry *lm_roster_find(const loam_world *world, uint32_t id);
