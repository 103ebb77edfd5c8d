// Beginning, committing and ending a draft.
//
// A commit is atomic. It first does all that can fail, such as loading and allocating. Then it publishes the changes by
// swapping pointers, which cannot fail.
#pragma once

#include "world/edit/draft.h"

/// Starts an empty draft, and makes the caller the world's writer until lm_draft_end.
bool lm_draft_begin(draft *edit, loam_world *world, loam_error *error);

/// Commits the draft as an undo step if `is_ready`, and discards it otherwise. Returns false if it was not ready or the
/// commit failed.
bool lm_draft_end(draft *edit, bool is_ready, loam_error *error);

/// Runs each kind's before_commit hook, which adds derived changes such as the mouths of caves. A commit does this
/// itself; call it earlier to look at the final result. It does nothing if the draft has not changed since the last
/// call.
bool lm_draft_run_hooks(draft *edit, loam_error *error);

/// Commits without adding an undo step or ending the draft, which keeps its changes. For the writer.
bool lm_draft_commit(draft *edit, loam_error *error);
