// A job runs one long call on a background thread, so that the window keeps drawing.
#pragma once

#include <loam/loam.h>

#include <pthread.h>
#include <stdatomic.h>

typedef bool job_function(void *context, loam_error *error);

typedef struct job {
    job_function *run; ///< NULL while there is no job.
    void *context;
    pthread_t thread;
    bool has_thread;
    bool has_waited; ///< job_wait_briefly has been called.
    bool was_polled; ///< job_collect has been called.
    atomic_bool has_ended, is_cancelled;
    _Atomic double done; ///< Progress from 0 to 1, or negative if the call reports none.
    bool succeeded;
    loam_error error;
} job;

/// The previous job must have been collected. If no thread can be started, job_collect does the work itself: at once
/// when told to wait, and otherwise on its second call, so that one frame can first show that the editor is busy.
void job_start(job *work, job_function *run, void *context);

/// Waits a few milliseconds, once for each job, so that a quick job ends within the frame that began it.
void job_wait_briefly(job *work);

/// Returns true once for each job, when it has ended. `succeeded` and `error` can then be read.
bool job_collect(job *work, bool wait);

/// A progress hook for a world. It reports to the job that runs on the calling thread, and lets that job be cancelled.
loam_progress job_progress(void);
