// Running work on several threads: the built-in thread pool, and a parallel for loop whose steps may fail.
#pragma once

#include <loam/hooks.h>

typedef struct job_pool job_pool;

/// A pool of `threads` threads, counting the caller's. They start when there is first work for them.
job_pool *lm_job_pool_create(const loam_allocator *allocator, int32_t threads, loam_error *error);
void lm_job_pool_destroy(job_pool *pool);
loam_job_hooks lm_job_pool_hooks(job_pool *pool);

/// Starts work in the background if the hooks can, and otherwise does it now. Pass the result to lm_jobs_finish, which
/// waits for the work.
void *lm_jobs_start(const loam_job_hooks *jobs, loam_job_function *function, void *job, int32_t count);
void lm_jobs_finish(const loam_job_hooks *jobs, void *task);

typedef bool job_step(void *job, int32_t index, loam_error *error);

/// Runs step(job, i) for each i below `count`, and waits. It reports the failure with the lowest index, so that the
/// message does not depend on timing. Empty hooks keep the work on this thread.
bool lm_parallel_for(const loam_job_hooks *jobs, int32_t count, job_step *step, void *job, loam_error *error);
