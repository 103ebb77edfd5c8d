#pragma once

#include "world/edit/draft.h"

/// Becomes the world's writer until lm_draft_end.
bool lm_draft_begin(draft *edit, loam_world *world, loam_error *error);

/// Commits the draft as an undo step if `is_ready`, and discards it otherwise. Returns whether it was committed.
bool lm_draft_end(draft *edit, bool is_ready, loam_error *error);

/// Lets each kind add what follows from the draft's changes, such as the mouths of caves. A commit starts with this.
bool lm_draft_run_hooks(draft *edit, loam_error *error);

/// Commits with no word to the history. The draft keeps its changes.
bool lm_draft_commit(draft *edit, loam_error *error);
