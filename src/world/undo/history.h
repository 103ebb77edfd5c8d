// The undo history: the lists of steps that can be undone and redone, kept within a memory budget. undo.c undoes and
// redoes the steps. All of it is for the writer.
#pragma once

#include "base/bytes.h"

#include <loam/base.h>

typedef struct draft draft;
typedef struct terrain_change terrain_change;
typedef struct edit_script edit_script;

/// Runs a script's tools in a draft. Given a terrain-local `area`, it may leave out those that do not reach into that.
typedef bool script_runner(draft *edit, const edit_script *script, const loam_rect *area, loam_error *error);

/// The tool commands that made a commit. They are run again when an earlier step under them is undone, and when a
/// prediction is reapplied.
struct edit_script {
    script_runner *run;   ///< NULL where no tool ran.
    byte_buffer commands; ///< In a form that only `run` understands.
    bool is_too_long;     ///< The commands were dropped, for lack of room or because some part had none.
    loam_rect reach;      ///< Terrain-local bounds of all that the commands could have changed.
};

enum {
    LONGEST_SCRIPT = 1 << 20
};

static inline bool can_run(const edit_script *script)
{
    return script->run && !script->is_too_long;
}

/// One commit, or several dabs of one stroke.
typedef struct undo_step {
    terrain_change *changes;
    edit_script script;
    loam_rect reach; ///< Terrain-local bounds of its chunks and of its script's reach.
    uint32_t author;
    uint64_t stroke;       ///< The steps of one stroke are undone together. 0 for none.
    bool continues_stroke; ///< An older step in its list is of the same stroke.
    /// The step cannot be undone itself. It is kept because it overlaps an earlier step, and undoing that must not
    /// erase it.
    bool is_unrecorded;
    uint64_t bytes;
    struct undo_step *older, *newer;
} undo_step;

typedef struct step_list {
    undo_step *oldest, *newest;
    /// How many undos or redos the present author has here, with a stroke as one. -1 means not counted yet.
    int32_t count;
    int32_t unrecorded; ///< How many of the steps are unrecorded.
} step_list;

typedef struct history {
    step_list done; ///< The steps of all authors, in the order that they were made.
    /// The redo list. Each holds the changes of an undo, and the script of the step that it undid.
    step_list undone;
    uint64_t bytes;
    uint64_t last_stroke;
    uint32_t author;
    bool is_paused; ///< Recording is off, so new steps are unrecorded.
} history;

/// Records a committed draft as a new edit, and clears the author's redo steps if it changed anything. It moves the
/// draft's changes and script into `step`, which the caller has allocated and the history now owns. It cannot fail.
void lm_history_add(undo_step *step, draft *edit);

/// Moves a draft's changes and script into `step`, and appends it to a list. For undo and redo.
void lm_history_push(step_list *steps, undo_step *step, draft *edit);

/// Removes a step from its list, and frees it.
void lm_history_drop(loam_world *world, step_list *steps, undo_step *step);

/// Recomputes a step's `bytes` and `reach`, after a change to it.
void lm_history_measure(loam_world *world, undo_step *step);

/// Appends `more` to `script`. If that is not possible, `script` drops its commands and can no longer be run.
void lm_script_append(const loam_allocator *allocator, edit_script *script, const edit_script *more);

void lm_history_clear(loam_world *world);
