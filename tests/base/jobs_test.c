// The built-in pool, and a host's own job hooks in either form.
#include "base/jobs.h"
#include "support/plain.h"
#include <loam/loam.h>
#include <stdatomic.h>
#include <stdlib.h>

static void count_call(void *job, int32_t index)
{
    ((_Atomic int32_t *)job)[index]++;
}

TEST(tasks_that_are_started_together_each_run_once_and_finish_in_any_order)
{
    enum {
        TASKS = 5,
        MOST_CALLS = 200
    };
    for (int32_t threads = 1; threads <= 4; threads += 3) {
        job_pool *pool = lm_job_pool_create(&(loam_allocator){0}, threads, NULL);
        const loam_job_hooks jobs = lm_job_pool_hooks(pool);
        _Atomic int32_t calls[TASKS][MOST_CALLS] = {0};
        void *tasks[TASKS];
        for (int32_t i = 0; i < TASKS; i++) {
            tasks[i] = lm_jobs_start(&jobs, count_call, (void *)calls[i], 50 * i);
        }
        for (int32_t i = 0; i < TASKS; i++) {
            const int32_t task = i * 3 % TASKS;
            lm_jobs_finish(&jobs, tasks[task]);
            for (int32_t index = 0; index < MOST_CALLS; index++) {
                assert_int_equal(calls[task][index], index < 50 * task);
            }
        }
        lm_job_pool_destroy(pool);
    }
}

/// A host that does nothing until it is asked to finish.
typedef struct deferred_task {
    loam_job_function *function;
    void *job;
    int32_t count;
} deferred_task;

static void *start_later(void *context, loam_job_function *function, void *job, int32_t count)
{
    deferred_task *task = malloc(sizeof *task);
    *task = (deferred_task){function, job, count};
    ++*(int32_t *)context;
    return task;
}

static void finish_backwards(void *context, void *task)
{
    (void)context;
    for (deferred_task *work = task; work->count > 0;) {
        work->function(work->job, --work->count);
    }
    free(task);
}

TEST(a_host_with_only_start_and_finish_gets_the_same_land)
{
    int32_t started = 0;
    loam_world_desc desc = loam_world_defaults();
    loam_generate_desc land = loam_generate_defaults();
    land.size = (loam_vec2){256, 256};
    loam_world *usual = loam_world_create(&desc, NULL);
    desc.jobs = (loam_job_hooks){.start = start_later, .context = &started};
    loam_error error = {0};
    require(!loam_world_create(&desc, &error) && error.code == LOAM_ERROR_ARGUMENT);
    desc.jobs.finish = finish_backwards;
    loam_world *hosted = loam_world_create(&desc, NULL);
    require(info_of(hosted, loam_generate(hosted, &land, NULL)).hash ==
            info_of(usual, loam_generate(usual, &land, NULL)).hash);
    require(started > 0);
    loam_world_destroy(usual);
    loam_world_destroy(hosted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tasks_that_are_started_together_each_run_once_and_finish_in_any_order),
        cmocka_unit_test(a_host_with_only_start_and_finish_gets_the_same_land),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
