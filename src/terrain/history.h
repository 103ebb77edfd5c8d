// The steps that can be undone and redone. All of it is for the writer.
#pragma once

#include <loam/history.h>

typedef struct terrain_change terrain_change;

/// What a commit changed. Undoing a step commits its reverse, which is then the step to redo.
typedef struct undo_step {
    terrain_change *changes;
    uint64_t stroke; ///< Neighbouring steps of one stroke are undone together. 0 for none.
    uint64_t bytes;
    struct undo_step *older, *newer;
} undo_step;

typedef struct step_stack {
    undo_step *oldest, *newest;
    int32_t count; ///< The steps of a stroke count as one.
} step_stack;

typedef struct history {
    step_stack undo, redo;
    uint64_t bytes;
    uint64_t last_stroke;
    bool is_paused;
} history;

/// Takes a committed step, which drops those that could be redone. It cannot fail.
void lm_history_add(loam_world *world, undo_step *done, bool can_be_undone);

void lm_history_clear(loam_world *world);
