#include "model/document/tasks.h"

#include <assert.h>

bool tasks_are_busy(const task_runner *tasks)
{
    return tasks->current && !tasks->current->is_hidden;
}

static void start_job(task_runner *tasks)
{
    tasks->start = document_checkpoint(tasks->document);
    tasks->arrivals_at_start = tasks->arrivals;
    job_start(&tasks->job, tasks->current->run, tasks->context);
}

void tasks_start(task_runner *tasks, const task *work, void *context)
{
    assert(!tasks->current);
    assert(tasks->drag->kind != DRAG_BRUSH);
    tasks->current = work;
    tasks->context = context;
    start_job(tasks);
}

static void finish_task(task_runner *tasks)
{
    const task *ended = tasks->current;
    const job *outcome = &tasks->job;
    tasks->current = NULL;
    const bool is_rolled_back = outcome->succeeded && outcome->is_cancelled && ended->is_undoable;
    if (is_rolled_back) {
        document_roll_back(tasks->document, tasks->start);
    }
    if (is_rolled_back || (!outcome->succeeded && outcome->is_cancelled)) {
        if (!ended->is_hidden) {
            messages_post(tasks->messages, LOAM_LOG_NOTE, "Cancelled. Nothing has changed.");
        }
    } else if (!outcome->succeeded) {
        messages_post(tasks->messages, LOAM_LOG_ERROR, "%s failed: %s", ended->title, outcome->error.message);
    }
    if (ended->finish) {
        ended->finish(tasks->context, outcome->succeeded && !is_rolled_back);
    }
    if (!tasks->current) {
        document_refresh(tasks->document);
    }
}

static void collect_task(task_runner *tasks, bool wait)
{
    job_collect(&tasks->job, wait);
    if (!tasks->current || tasks->job.run) {
        return;
    }
    const bool needs_file = !tasks->job.succeeded && tasks->job.error.code == LOAM_ERROR_PENDING;
    if (!needs_file || tasks->job.is_cancelled || wait) {
        finish_task(tasks);
    } else if (tasks->arrivals_at_start != tasks->arrivals) {
        start_job(tasks);
    }
}

bool tasks_claim_world(task_runner *tasks)
{
    if (tasks_are_busy(tasks)) {
        return false;
    }
    drag_end(tasks->drag);
    tasks_cancel(tasks);
    collect_task(tasks, true);
    assert(!tasks->current);
    return true;
}

void tasks_cancel(task_runner *tasks)
{
    tasks->job.is_cancelled = true;
    if (tasks->current && tasks->current->cancel) {
        tasks->current->cancel(tasks->context);
    }
}

void tasks_update(task_runner *tasks)
{
    if (tasks_are_busy(tasks)) {
        job_wait_briefly(&tasks->job);
    }
    collect_task(tasks, false);
}

void tasks_wait(task_runner *tasks)
{
    while (tasks->current) {
        collect_task(tasks, true);
    }
    document_refresh(tasks->document);
}

void tasks_abandon(task_runner *tasks)
{
    tasks->job.is_cancelled = true;
    job_collect(&tasks->job, true);
    tasks->current = NULL;
}
