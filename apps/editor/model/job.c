#include "job.h"

#include <time.h>

enum {
    LINGER_MILLISECONDS = 20
};

static _Thread_local job *running;

static void *work_on(void *context)
{
    job *work = running = context;
    work->succeeded = work->run(work->context, &work->error);
    running = NULL;
    work->has_ended = true;
    return NULL;
}

void job_start(job *work, job_function *run, void *context)
{
    work->run = run;
    work->context = context;
    work->has_ended = work->is_cancelled = false;
    work->has_lingered = work->is_due = false;
    work->done = -1;
    work->has_thread = pthread_create(&work->thread, NULL, work_on, work) == 0;
}

void job_linger(job *work)
{
    for (int32_t i = 0; i < LINGER_MILLISECONDS && work->has_thread && !work->has_lingered && !work->has_ended; i++) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    work->has_lingered = true;
}

bool job_collect(job *work, bool wait)
{
    if (work->run && !work->has_thread && (wait || work->is_due)) {
        work_on(work);
    }
    work->is_due = true;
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
