// Runs the editor's slow operations on the world in the background, one at a time, and reports failure and
// cancellation.
//
// A part that wants to change the world calls tasks_claim_world, and then either makes a quick change itself or calls
// tasks_start. While a visible task runs the editor is busy: forms and the selection stay as they are, so the task may
// read them from its thread.
#pragma once

#include "model/common/job.h"
#include "model/common/messages.h"
#include "model/document/document.h"
#include "model/document/drag.h"

typedef struct task {
    const char *title; ///< For the progress bar and for messages, such as "Saving".
    job_function *run; ///< Called on the job's thread.
    /// Called afterwards on the editor's thread, where it may start another task. May be NULL.
    void (*finish)(void *context, bool succeeded);
    void (*cancel)(void *context); ///< Called on the editor's thread when the task is told to stop. May be NULL.
    bool is_undoable; ///< It makes one undo step, which is rolled back if the task completes despite being cancelled.
    bool is_hidden;   ///< It does not make the editor busy, and is cancelled when anything else needs the world.
} task;

typedef struct task_runner {
    message_log *messages;
    open_document *document;
    drag_state *drag;

    job job;
    const task *current; ///< NULL while there is none.
    void *context;
    checkpoint start; ///< The document when the current or last task began.
    /// A task that fails on a file that is still being fetched starts again once the host has counted another arrival.
    uint32_t arrivals, arrivals_at_start;
} task_runner;

/// Whether a visible task is running.
bool tasks_are_busy(const task_runner *tasks);

/// Ends any drag or hidden task, so that the caller can change the world. Returns false, doing nothing, while busy.
bool tasks_claim_world(task_runner *tasks);

/// No other task may be running. `work` and `context` must outlive the task.
void tasks_start(task_runner *tasks, const task *work, void *context);

/// Asks the current task to stop, and does not wait for it.
void tasks_cancel(task_runner *tasks);

/// Finishes the current task if its job has ended. Called once a frame.
void tasks_update(task_runner *tasks);

/// Blocks until the current task and those that it starts have finished, and refreshes the document.
void tasks_wait(task_runner *tasks);

/// For shutting down: cancels the job and waits for its thread, without calling `finish`.
void tasks_abandon(task_runner *tasks);
