#include "model/common/job.h"

#include <assert.h>
#include <time.h>

enum {
    BRIEF_WAIT_MILLISECONDS = 20
};

/// The job that this thread is running, for the progress hook.
static _Thread_local job *running;

static void *run_job(void *context)
{
    job *work = running = context;
    work->succeeded = work->run(work->context, &work->error);
    running = NULL;
    work->has_ended = true;
    return NULL;
}

void job_start(job *work, job_function *run, void *context)
{
    assert(run && !work->run);
    work->run = run;
    work->context = context;
    work->has_ended = work->is_cancelled = false;
    work->has_waited = work->was_polled = false;
    work->done = -1;
    work->has_thread = pthread_create(&work->thread, NULL, run_job, work) == 0;
}

void job_wait_briefly(job *work)
{
    for (int32_t i = 0; i < BRIEF_WAIT_MILLISECONDS && work->has_thread && !work->has_waited && !work->has_ended; i++) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    work->has_waited = true;
}

bool job_collect(job *work, bool wait)
{
    if (work->run && !work->has_thread && (wait || work->was_polled)) {
        run_job(work);
    }
    work->was_polled = true;
    if (!work->run || !(wait || work->has_ended)) {
        return false;
    }
    if (work->has_thread) {
        pthread_join(work->thread, NULL);
    }
    work->run = NULL;
    return true;
}

static bool report(void *context, const char *task, double done)
{
    (void)context;
    (void)task;
    if (running) {
        running->done = done;
    }
    return !running || !running->is_cancelled;
}

loam_progress job_progress(void)
{
    return (loam_progress){.report = report};
}
