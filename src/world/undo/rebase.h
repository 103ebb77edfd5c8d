// Undoing the chunk changes of a step that has later steps on top of it: another author's, or unrecorded ones.
//
// This works like a rebase in version control. Each chunk of the undone step is followed through the later steps in two
// versions: the real one, and the one that it would have had without the undone step. Each later step's tools run again
// on the second version. The later steps are then rewritten to match, so that undoing them stays exact.
#pragma once

#include "world/edit/draft.h"

/// New pages for a chunk of a later step. They are stored in the step only once the undo has been committed.
typedef struct rewrite {
    undo_step *step;
    chunk_change *change;
    page *before, *after;
} rewrite;

typedef struct rebase {
    draft *edit;             ///< The undo's draft.
    const undo_step *newest; ///< The step to undo. For a stroke, the newest of its steps.
    /// The chunks that are followed. In each chunk_change, `before` is the real version at the step that has been
    /// reached, and `after` is the version without the undone steps.
    draft timeline;
    loam_rect reach; ///< Terrain-local bounds of those chunks.
    ARRAY_OF(rewrite) rewrites;
} rebase;

/// Whether `step` is undone together with `newest`: it is that step, or a recorded step of the same stroke.
static inline bool is_undone_with(const undo_step *newest, const undo_step *step)
{
    return step == newest || (newest->stroke && step->stroke == newest->stroke && !step->is_unrecorded);
}

/// Walks the history from `first`, the oldest step to undo, to the present. It fills `timeline` and `rewrites`.
bool lm_rebase_steps(rebase *work, undo_step *first, loam_error *error);

/// Stores the rewrites in the later steps. It cannot fail.
void lm_rebase_rewrite_steps(const rebase *work);

void lm_rebase_free(rebase *work);
