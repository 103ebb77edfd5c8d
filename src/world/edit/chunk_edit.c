#include "world/edit/chunk_edit.h"

#include "base/error.h"
#include "base/jobs.h"
#include "base/memory.h"

#include <assert.h>

typedef struct chunk_work {
    const terrain *land;
    const chunk_edit *plan;
    int64_t first;  ///< The index of the first chunk of the present batch.
    page **results; ///< NULL where a chunk stays as it is.
} chunk_work;

static bool edit_chunk(void *job, int32_t number, loam_error *error)
{
    const chunk_work *work = job;
    const chunk_edit *plan = work->plan;
    const terrain *land = work->land;
    const int64_t index = work->first + number;
    const chunk_site site = terrain_site(land, plan->key_at(plan->context, index));
    remade_chunk made = {0};
    if (!plan->remake(plan->context, site, &made, error)) {
        return false;
    }
    if (!made.sealed || made.sealed->hash == made.former_hash) {
        lm_release(site.allocator, made.sealed);
        return true;
    }
    work->results[index] = lm_page_create(land->world, land->kind, made.sealed, false, error);
    lm_world_reclaim_if_needed(land->world);
    return work->results[index] != NULL;
}

bool lm_chunks_edit(draft *edit, terrain *land, const chunk_edit *plan, loam_error *error)
{
    assert(plan->per_report > 0);
    const loam_world_desc *host = &edit->world->desc;
    const int64_t count = plan->count;
    chunk_work work = {land, plan, 0, lm_allocate_zeroed(&host->allocator, (size_t)count, sizeof(page *), error)};
    if (!work.results) {
        return false;
    }
    const loam_job_hooks jobs = count < plan->worth_sharing ? (loam_job_hooks){0} : host->jobs;
    bool done = true;
    for (; done && work.first < count; work.first += plan->per_report) {
        const int32_t batch = (int32_t)MIN(plan->per_report, count - work.first);
        done = lm_parallel_for(&jobs, batch, edit_chunk, &work, error) &&
               (count <= plan->per_report ||
                lm_progress(&host->progress, "editing", (double)(work.first + batch) / (double)count, error));
        lm_world_reclaim_and_wait(edit->world);
    }
    for (int64_t i = 0; i < count; i++) {
        done = done &&
               (!work.results[i] || lm_draft_put(edit, land, plan->key_at(plan->context, i), work.results[i], error));
        lm_page_release(edit->world, work.results[i]);
    }
    lm_release(&host->allocator, work.results);
    return done;
}
