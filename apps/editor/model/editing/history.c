#include "model/editing/history.h"

#include "model/common/vectors.h"

static bool run_undo(void *context, loam_error *error)
{
    const undo_history *history = context;
    return loam_undo(history->document->world, error);
}

static bool run_redo(void *context, loam_error *error)
{
    const undo_history *history = context;
    return loam_redo(history->document->world, error);
}

static void clear_queue(void *context)
{
    undo_history *history = context;
    history->queued_steps = 0;
}

static void start_next_step(void *context, bool last_succeeded)
{
    static const task undo_task = {"Undoing", run_undo, start_next_step, .cancel = clear_queue};
    static const task redo_task = {"Redoing", run_redo, start_next_step, .cancel = clear_queue};
    undo_history *history = context;
    open_document *document = history->document;
    document_refresh(document);
    history->queued_steps =
        last_succeeded ? (int32_t)clamp(history->queued_steps, -document->undo_steps, document->redo_steps) : 0;
    if (history->queued_steps != 0) {
        tasks_start(history->tasks, history->queued_steps < 0 ? &undo_task : &redo_task, history);
        history->queued_steps += history->queued_steps < 0 ? 1 : -1;
    }
}

static void queue_steps(undo_history *history, int32_t steps)
{
    const task *running = history->tasks->current;
    if (running && running->finish == start_next_step) {
        history->queued_steps += steps;
    } else if (tasks_claim_world(history->tasks)) {
        history->queued_steps = steps;
        start_next_step(history, true);
    }
}

void history_undo(undo_history *history)
{
    if (!pointer_cancel(history->pointer)) {
        queue_steps(history, -1);
    }
}

void history_redo(undo_history *history)
{
    queue_steps(history, 1);
}
