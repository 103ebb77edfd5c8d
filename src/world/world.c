#include "world/world.h"

#include "base/error.h"
#include "base/hash.h"

#include <assert.h>

loam_world_stats loam_world_get_stats(const loam_world *world)
{
    if (!world) {
        return (loam_world_stats){0};
    }
    return (loam_world_stats){.revision = world->revision,
                              .resident_chunks = world->pager.resident_chunks,
                              .resident_bytes = world->pager.resident_bytes,
                              .bytes_read = world->bytes_read};
}

const loam_world_desc *loam_world_get_desc(const loam_world *world)
{
    return world ? &world->desc : NULL;
}

const folder *lm_world_folder(const loam_world *world)
{
    system_mutex *mutex = &((loam_world *)world)->pager.mutex;
    lm_mutex_lock(mutex);
    const shared_folder *home = world->folder;
    lm_mutex_unlock(mutex);
    return home ? &home->folder : NULL;
}

bool lm_world_given(const loam_world *world, loam_error *error)
{
    return world || FAIL(error, LOAM_ERROR_ARGUMENT, "the world is NULL");
}

terrain *lm_world_find(const loam_world *world, loam_terrain handle, loam_error *error)
{
    terrain *land = lm_terrain_list_find(world->terrains, handle.id);
    if (land) {
        return land;
    }
    if (handle.id == UINT32_MAX) {
        lm_error_set(error, LOAM_ERROR_TERRAIN, "this call needs one terrain, not the whole world");
    } else {
        lm_error_set(error, LOAM_ERROR_TERRAIN, "terrain %u has been removed, or was never in this world", handle.id);
    }
    return NULL;
}

void lm_world_report(const loam_world *world, const loam_error *failure)
{
    if (!world || failure->code == LOAM_ERROR_PENDING) {
        return;
    }
    const uint64_t hash = lm_hash(failure->message, strlen(failure->message), 0);
    loam_world *inner = (loam_world *)world;
    if (atomic_exchange(&inner->reported[hash % COUNT_OF(world->reported)], hash) != hash) {
        lm_log(&world->desc.log, LOAM_LOG_ERROR, "%s", failure->message);
    }
}

static void destroy_block(retiree *self, void *context)
{
    lm_release(&((loam_world *)context)->desc.allocator, self);
}

void lm_retire_block(loam_world *world, retiree *block)
{
    block->destroy = destroy_block;
    lm_retire(&world->epoch, block);
}

static void destroy_folder(retiree *self, void *context)
{
    lm_folder_close(&((shared_folder *)self)->folder);
    destroy_block(self, context);
}

shared_folder *lm_shared_folder_create(loam_world *world, const char *path, loam_error *error)
{
    shared_folder *place = lm_allocate_zeroed(&world->desc.allocator, 1, sizeof *place, error);
    if (!place || !lm_folder_init(&place->folder, &world->desc, &world->bytes_read, path, error)) {
        lm_release(&world->desc.allocator, place);
        return NULL;
    }
    place->retiree.destroy = destroy_folder;
    place->references = 1;
    return place;
}

void lm_shared_folder_assign(loam_world *world, shared_folder **holder, shared_folder *place)
{
    shared_folder *former = *holder;
    if (place) {
        place->references++;
    }
    assert(!former || former->references > 0);
    *holder = place;
    if (former && --former->references == 0) {
        lm_retire(&world->epoch, &former->retiree);
    }
}
