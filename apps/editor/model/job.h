// One long call on a thread of its own, so that the window keeps drawing.
#pragma once

#include <loam/loam.h>

#include <pthread.h>
#include <stdatomic.h>

typedef bool job_function(void *context, loam_error *error);

typedef struct job {
    job_function *run; ///< NULL while there is no job.
    void *context;
    pthread_t thread;
    bool has_thread, has_lingered, is_due;
    atomic_bool has_ended, is_cancelled;
    _Atomic double done; ///< From 0 to 1, or negative where the call does not say.
    bool succeeded;
    loam_error error;
} job;

/// Where no thread can be had, job_collect does the work: when it is told to wait, or else the second time that it is
/// called, so that a frame can first show what is coming.
void job_start(job *work, job_function *run, void *context);

/// Waits a few milliseconds, once for each job, so that a quick one ends within the frame that began it.
void job_linger(job *work);

/// True once for each job, when it has ended. Its outcome can then be read.
bool job_collect(job *work, bool wait);

/// For a world's settings: reports to whichever job makes the call, and lets that job be cancelled.
loam_progress job_progress(void);
