#include "base/jobs.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/system.h"

#include <assert.h>
#include <stdatomic.h>

// One call of `run` or `start`. It is listed in the pool while indices are left to hand out.
typedef struct batch {
    loam_job_function *function;
    void *job;
    int32_t count, started, finished;
    struct batch *next;
} batch;

struct job_pool {
    loam_allocator allocator;
    system_mutex mutex;
    system_signal changed;
    batch *open;
    bool closing;
    int32_t wanted_workers, worker_count;
    system_thread workers[];
};

// Runs a batch's next index. The pool's mutex must be held, and is unlocked while the job runs.
static void run_next(job_pool *pool, batch *work)
{
    assert(work->started < work->count);
    const int32_t index = work->started++;
    if (work->started == work->count) {
        batch **link = &pool->open;
        while (*link != work) {
            link = &(*link)->next;
        }
        *link = work->next;
    }
    lm_mutex_unlock(&pool->mutex);
    work->function(work->job, index);
    lm_mutex_lock(&pool->mutex);
    if (++work->finished == work->count) {
        lm_signal_wake_all(&pool->changed);
    }
}

static void *serve(void *argument)
{
    job_pool *pool = argument;
    lm_mutex_lock(&pool->mutex);
    while (!pool->closing) {
        if (pool->open) {
            run_next(pool, pool->open);
        } else {
            lm_signal_wait(&pool->changed, &pool->mutex);
        }
    }
    lm_mutex_unlock(&pool->mutex);
    return NULL;
}

static void start_workers(job_pool *pool)
{
    while (pool->worker_count < pool->wanted_workers &&
           lm_thread_start(&pool->workers[pool->worker_count], serve, pool)) {
        pool->worker_count++;
    }
    pool->wanted_workers = pool->worker_count;
}

// Offers a batch to the workers. The pool's mutex must be held.
static void open_batch(job_pool *pool, batch *work)
{
    start_workers(pool);
    work->next = pool->open;
    pool->open = work;
    lm_signal_wake_all(&pool->changed);
}

// Helps with a batch and waits for its end. The pool's mutex must be held. The caller works only on its own batch, so a
// job that starts a nested batch cannot deadlock.
static void complete_batch(job_pool *pool, batch *work)
{
    while (work->started < work->count) {
        run_next(pool, work);
    }
    while (work->finished < work->count) {
        lm_signal_wait(&pool->changed, &pool->mutex);
    }
}

static void run_batch(void *context, loam_job_function *function, void *job, int32_t count)
{
    job_pool *pool = context;
    batch work = {.function = function, .job = job, .count = count};
    if (count > 0) {
        lm_mutex_lock(&pool->mutex);
        open_batch(pool, &work);
        complete_batch(pool, &work);
        lm_mutex_unlock(&pool->mutex);
    }
}

static void *start_batch(void *context, loam_job_function *function, void *job, int32_t count)
{
    job_pool *pool = context;
    batch *work = count > 0 ? lm_allocate(&pool->allocator, 1, sizeof *work, NULL) : NULL;
    if (!work) {
        run_batch(pool, function, job, count);
        return NULL;
    }
    *work = (batch){.function = function, .job = job, .count = count};
    lm_mutex_lock(&pool->mutex);
    open_batch(pool, work);
    lm_mutex_unlock(&pool->mutex);
    return work;
}

static void finish_batch(void *context, void *task)
{
    job_pool *pool = context;
    lm_mutex_lock(&pool->mutex);
    complete_batch(pool, task);
    lm_mutex_unlock(&pool->mutex);
    lm_release(&pool->allocator, task);
}

job_pool *lm_job_pool_create(const loam_allocator *allocator, int32_t threads, loam_error *error)
{
    assert(threads >= 1);
    job_pool *pool = lm_allocate_zeroed(allocator, 1, sizeof *pool + (size_t)threads * sizeof(system_thread), error);
    if (!pool) {
        return NULL;
    }
    pool->allocator = *allocator;
    pool->wanted_workers = threads - 1;
    lm_mutex_init(&pool->mutex);
    lm_signal_init(&pool->changed);
    return pool;
}

void lm_job_pool_destroy(job_pool *pool)
{
    if (!pool) {
        return;
    }
    lm_mutex_lock(&pool->mutex);
    pool->closing = true;
    lm_signal_wake_all(&pool->changed);
    lm_mutex_unlock(&pool->mutex);
    for (int32_t i = 0; i < pool->worker_count; i++) {
        lm_thread_join(pool->workers[i]);
    }
    lm_signal_destroy(&pool->changed);
    lm_mutex_destroy(&pool->mutex);
    const loam_allocator allocator = pool->allocator;
    lm_release(&allocator, pool);
}

loam_job_hooks lm_job_pool_hooks(job_pool *pool)
{
    return (loam_job_hooks){.run = run_batch, .context = pool, .start = start_batch, .finish = finish_batch};
}

static void run_here(loam_job_function *function, void *job, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        function(job, i);
    }
}

void *lm_jobs_start(const loam_job_hooks *jobs, loam_job_function *function, void *job, int32_t count)
{
    if (jobs->start) {
        return jobs->start(jobs->context, function, job, count);
    }
    if (jobs->run) {
        jobs->run(jobs->context, function, job, count);
    } else {
        run_here(function, job, count);
    }
    return NULL;
}

void lm_jobs_finish(const loam_job_hooks *jobs, void *task)
{
    if (task) {
        jobs->finish(jobs->context, task);
    }
}

typedef struct fallible_loop {
    job_step *step;
    void *job;
    system_mutex mutex;
    _Atomic int32_t first_failure;
    loam_error error;
} fallible_loop;

static void run_step(void *argument, int32_t index)
{
    fallible_loop *loop = argument;
    loam_error error;
    if (index > loop->first_failure || loop->step(loop->job, index, &error)) {
        return;
    }
    lm_mutex_lock(&loop->mutex);
    if (index < loop->first_failure) {
        loop->first_failure = index;
        loop->error = error;
    }
    lm_mutex_unlock(&loop->mutex);
}

bool lm_parallel_for(const loam_job_hooks *jobs, int32_t count, job_step *step, void *job, loam_error *error)
{
    fallible_loop loop = {.step = step, .job = job, .first_failure = INT32_MAX};
    lm_mutex_init(&loop.mutex);
    if (count <= 1) {
        run_here(run_step, &loop, count);
    } else if (jobs->run) {
        jobs->run(jobs->context, run_step, &loop, count);
    } else {
        lm_jobs_finish(jobs, lm_jobs_start(jobs, run_step, &loop, count));
    }
    lm_mutex_destroy(&loop.mutex);
    return loop.first_failure == INT32_MAX || pass_error(error, &loop.error);
}
