// The steps that can be undone and redone. All of it is for the writer.
#pragma once

#include "base/bytes.h"

#include <loam/base.h>

typedef struct draft draft;
typedef struct terrain_change terrain_change;
typedef struct edit_script edit_script;

/// Runs a script's tools in a draft. Given a terrain-local `area`, it may leave out those that do not reach into that.
typedef bool script_runner(draft *edit, const edit_script *script, const loam_rect *area, loam_error *error);

/// The tools that made a commit. They are run again when an earlier step is undone from under them, and when a
/// prediction is made again.
struct edit_script {
    script_runner *run; ///< NULL where no tool ran.
    byte_buffer commands;
    bool is_too_long; ///< It has lost its commands.
    loam_rect reach;  ///< Terrain-local, of all that they could have changed.
};

enum {
    LONGEST_SCRIPT = 1 << 20
};

static inline bool can_run(const edit_script *script)
{
    return script->run && !script->is_too_long;
}

/// What a commit changed.
typedef struct undo_step {
    terrain_change *changes;
    edit_script script;
    loam_rect reach; ///< Terrain-local, of its chunks and its script.
    uint32_t author;
    uint64_t stroke;       ///< The steps of one stroke are undone together. 0 for none.
    bool continues_stroke; ///< An older step in its list is of the same stroke.
    /// It cannot be undone. It is kept because it lies over a step that can, whose undoing must not erase it.
    bool is_unrecorded;
    uint64_t bytes;
    struct undo_step *older, *newer;
} undo_step;

typedef struct step_list {
    undo_step *oldest, *newest;
    int32_t count;      ///< Of the present author's steps, with a stroke as one. It is -1 until they are counted.
    int32_t unrecorded; ///< How many of its steps are.
} step_list;

typedef struct history {
    step_list done;   ///< Of all authors, in the order that they were made.
    step_list undone; ///< Each is the commit that undid a step, with the script of that step.
    uint64_t bytes;
    uint64_t last_stroke;
    uint32_t author;
    bool is_paused;
} history;

/// Takes the changes and the script of a draft that has been committed, and `step` to keep them in. It cannot fail.
void lm_history_add(undo_step *step, draft *edit);

/// Fills a step from a draft, and puts it at the end of a list.
void lm_history_push(step_list *steps, undo_step *step, draft *edit);

/// Frees a step of a list.
void lm_history_drop(loam_world *world, step_list *steps, undo_step *step);

/// Works out a step's bytes and reach again, after a change to it.
void lm_history_measure(loam_world *world, undo_step *step);

/// Adds one script to the end of another. Where that is not possible, the other loses its commands.
void lm_script_append(const loam_allocator *allocator, edit_script *script, const edit_script *more);

void lm_history_clear(loam_world *world);
