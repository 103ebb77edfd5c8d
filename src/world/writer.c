#include "world/writer.h"

#include "base/error.h"
#include "world/world.h"

#include <assert.h>

bool lm_world_begin_writing(loam_world *world, loam_error *error)
{
    if (!lm_world_given(world, error)) {
        return false;
    }
    lm_mutex_lock(&world->writer);
    // In a build without threads the mutex excludes no one, and an asynchronous call that is suspended may be the
    // writer.
    if (world->is_writing) {
        lm_mutex_unlock(&world->writer);
        return FAIL(error, LOAM_ERROR_BUSY, "another call is changing the world");
    }
    world->is_writing = true;
    return true;
}

void lm_world_end_writing(loam_world *world)
{
    assert(world->is_writing);
    world->is_writing = false;
    lm_mutex_unlock(&world->writer);
    lm_world_reclaim(world);
    lm_world_reclaim_and_wait(world);
}
