#include "tools/batch.h"

#include "terrain/caves.h"
#include "tools/target.h"

#include <inttypes.h>

loam_batch *loam_batch_create(loam_world *world, loam_error *error)
{
    loam_batch *batch =
        lm_world_given(world, error) ? lm_allocate(&world->desc.allocator, 1, sizeof *batch, error) : NULL;
    if (batch) {
        *batch = (loam_batch){.world = world, .limit = UINT64_MAX};
    }
    return batch;
}

void lm_batch_truncate(loam_batch *batch, size_t count)
{
    while (batch->count > count) {
        order *task = &batch->orders[--batch->count];
        batch->samples -= task->samples;
        lm_order_release(batch->world, task);
    }
}

void loam_batch_destroy(loam_batch *batch)
{
    if (batch) {
        const loam_allocator *allocator = &batch->world->desc.allocator;
        lm_batch_truncate(batch, 0);
        lm_changes_release(batch->world, batch->applied);
        lm_release(allocator, batch->orders);
        lm_release(allocator, batch);
    }
}

static bool check_limit(const loam_batch *batch, uint64_t samples, loam_error *error)
{
    return samples <= batch->limit ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "the batch may touch %" PRIu64 " samples, and its limit is %" PRIu64,
                samples, batch->limit);
}

bool lm_batch_push(loam_batch *batch, order *task, loam_error *error)
{
    order *orders = NULL;
    if (lm_order_check_hit(task, error) && check_limit(batch, batch->samples + task->samples, error)) {
        orders = lm_reserve(&batch->world->desc.allocator, batch->orders, &batch->capacity, batch->count + 1,
                            sizeof *orders, error);
    }
    if (!orders) {
        lm_order_release(batch->world, task);
        return false;
    }
    batch->orders = orders;
    batch->samples += task->samples;
    orders[batch->count++] = *task;
    return true;
}

bool loam_batch_add(loam_batch *batch, const loam_edit *given, loam_error *error)
{
    order task;
    return batch_given(batch, error) && lm_order_from_edit(batch->world, given, &task, error) &&
           lm_batch_push(batch, &task, error);
}

loam_batch_reach loam_batch_get_reach(const loam_batch *batch)
{
    loam_batch_reach reach = {.bounds = EMPTY_RECT};
    for (; batch && (size_t)reach.edits < batch->count; reach.edits++) {
        const order *task = &batch->orders[reach.edits];
        reach.bounds = rect_joined(rect_joined(reach.bounds, task->bounds.min), task->bounds.max);
        reach.samples += task->samples;
    }
    return reach;
}

void loam_batch_set_limit(loam_batch *batch, uint64_t samples)
{
    if (batch) {
        batch->limit = samples;
    }
}

// The history may drop or merge its step at any time, so the batch takes references of its own.
static bool copy_chunk_changes(const draft *edit, draft *copy, loam_error *error)
{
    for (const terrain_change *changes = edit->changes; changes; changes = changes->next) {
        const chunk_change *change = NULL;
        FOR_EACH_IN_MAP (change, changes->chunks) {
            if (!lm_draft_put(copy, changes->land, change->key, change->after, error)) {
                return false;
            }
        }
    }
    return true;
}

bool loam_batch_apply(loam_batch *batch, loam_error *error)
{
    draft edit;
    if (!batch_given(batch, error) || !check_limit(batch, batch->samples, error) ||
        !lm_draft_begin(&edit, batch->world, error)) {
        return false;
    }
    bool ready = true;
    for (size_t i = 0; ready && i < batch->count; i++) {
        ready = lm_order_run(&edit, &batch->orders[i], error);
        if (!ready && batch->count > 1) {
            lm_error_prefix(error, "edit %zu", i + 1);
        }
    }
    // The commit would see to this, but its result is to count among the batch's changes.
    ready = ready && lm_caves_follow(&edit, error);
    draft copy = {.world = batch->world};
    const bool done = lm_draft_end(&edit, ready && copy_chunk_changes(&edit, &copy, error), error);
    lm_release(&batch->world->desc.allocator, copy.by_terrain);
    lm_changes_release(batch->world, done ? batch->applied : copy.changes);
    if (done) {
        batch->applied = copy.changes;
    }
    return done;
}
