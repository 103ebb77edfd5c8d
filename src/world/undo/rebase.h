#pragma once

#include "world/edit/draft.h"

/// New pages for a chunk of a later step, which it gets once the undo has been committed.
typedef struct rewrite {
    undo_step *step;
    chunk_change *change;
    page *before, *after;
} rewrite;

typedef struct rebase {
    draft *edit;
    const undo_step *newest; ///< Of the step, or the steps of the stroke, to take back.
    /// For each of their chunks, `before` is its version in the real past and `after` its version without them.
    draft timeline;
    loam_rect reach; ///< Of those chunks.
    ARRAY_OF(rewrite) rewrites;
} rebase;

static inline bool is_undone_with(const undo_step *newest, const undo_step *step)
{
    return step == newest || (newest->stroke && step->stroke == newest->stroke && !step->is_unrecorded);
}

bool lm_rebase_steps(rebase *work, undo_step *first, loam_error *error);

void lm_rebase_rewrite_steps(const rebase *work);

void lm_rebase_free(rebase *work);
