// Keeping a world within its memory budget: when to evict chunks, close idle regions and free what readers have left.
#include "base/error.h"
#include "world/terrain.h"

enum {
    RETIRED_BEFORE_TIDYING = 1 << 20
};

/// In seconds.
#define LONGEST_WAIT_FOR_READERS 2.0

void lm_world_tidy(loam_world *world)
{
    lm_pager_make_room(world);
    if (lm_regions_are_many(world) && lm_mutex_try(&world->writer)) {
        // Where there are no threads every try succeeds, even from within the writer's own work.
        if (!world->is_writing) {
            lm_regions_trim_all(world);
        }
        lm_mutex_unlock(&world->writer);
    }
    lm_epoch_collect(&world->epoch);
}

void lm_world_tidy_if_needed(loam_world *world)
{
    if (world->pager.resident_bytes > world->desc.memory_budget ||
        world->pager.retired_bytes > RETIRED_BEFORE_TIDYING) {
        lm_world_tidy(world);
    }
}

// A reader may itself be waiting for this thread, in a hook of the host's. So the wait is given up after a while, and
// not tried again until something has been freed.
void lm_world_catch_up(loam_world *world)
{
    pager *pages = &world->pager;
    const uint64_t allowed = MAX(world->desc.memory_budget / 4, 4 * (uint64_t)RETIRED_BEFORE_TIDYING);
    lm_world_tidy_if_needed(world);
    if (pages->retired_bytes <= allowed) {
        pages->is_stalled = false;
        return;
    }
    for (const double start = lm_seconds(); !pages->is_stalled && pages->retired_bytes > allowed;
         lm_epoch_collect(&world->epoch)) {
        pages->is_stalled = lm_seconds() - start > LONGEST_WAIT_FOR_READERS || !lm_thread_pause();
    }
}

bool lm_world_begin_writing(loam_world *world, loam_error *error)
{
    if (!lm_world_given(world, error)) {
        return false;
    }
    lm_mutex_lock(&world->writer);
    // Where there are no threads the mutex keeps no one out, and a call that has been set aside may be the writer.
    if (world->is_writing) {
        lm_mutex_unlock(&world->writer);
        return FAIL(error, LOAM_ERROR_BUSY, "another call is changing the world");
    }
    world->is_writing = true;
    return true;
}

void lm_world_end_writing(loam_world *world)
{
    world->is_writing = false;
    lm_mutex_unlock(&world->writer);
    lm_world_tidy(world);
    lm_world_catch_up(world);
}
