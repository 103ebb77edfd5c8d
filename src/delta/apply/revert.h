// Drafting the way back from what a world has changed since its base, before a delta is loaded over it.
//
// "Own edits" here are this world's changes to chunks since the last delta. They do not include predictions, or edits
// to terrains that this world added itself.
#pragma once

#include "delta/apply/delta_load.h"

/// Returns a terrain's changed chunks in the delta's area to the base. Chunks with own edits stay, unless
/// `own_edits_too`.
bool lm_revert_chunks(delta_load *work, terrain *land, bool own_edits_too, loam_error *error);

/// Reverts all that earlier deltas brought: chunks, descriptions, and added or removed terrains.
bool lm_revert_deltas(delta_load *work, loam_error *error);

bool lm_has_own_edits(delta_load *work);

/// Returns each chunk with own edits to what it was before them.
bool lm_revert_own_edits(delta_load *work, loam_error *error);

/// Fails if a chunk has own edits that the draft does not replace.
bool lm_refuse_own_edits(delta_load *work, loam_error *error);

/// Removes the caves that this world created by digging, if the draft leaves nothing dug in them.
bool lm_remove_own_caves(delta_load *work, loam_error *error);
