// The Undo and Redo commands. Each step is a task, because it may have to read chunks from disk.
#pragma once

#include "model/document/document.h"
#include "model/document/tasks.h"
#include "model/editing/pointer.h"

typedef struct undo_history {
    open_document *document;
    task_runner *tasks;
    pointer_state *pointer;

    /// Steps still to redo, or to undo if negative. Presses that come faster than the steps can be taken add up here.
    int32_t queued_steps;
} undo_history;

/// During a drag, this cancels the drag instead.
void history_undo(undo_history *history);
void history_redo(undo_history *history);
