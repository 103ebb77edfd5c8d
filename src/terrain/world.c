#include "terrain/world.h"

#include "base/error.h"
#include "base/fields.h"
#include "base/hash.h"
#include "base/jobs.h"
#include "terrain/assets.h"
#include "terrain/terrain.h"

enum {
    DEFAULT_BUDGET = 256 << 20,
    MOST_THREADS = 1024,
    RETIRED_BEFORE_TIDYING = 1 << 20
};

/// In seconds.
#define LONGEST_WAIT_FOR_READERS 2.0

static const loam_field fields[] = {
    {INT_FIELD(loam_world_desc, threads, 0, MOST_THREADS)},
    {INT_FIELD(loam_world_desc, function_count, 0, INT32_MAX)},
    {INT_FIELD(loam_world_desc, stream_threads, -1, MOST_STREAM_THREADS), .initial = {-1}},
};

static const loam_fields table = OPTIONS_TABLE(loam_world_desc, fields);

void loam_world_desc_init(loam_world_desc *desc, size_t size)
{
    const loam_world_desc full = {.struct_size = (uint32_t)size,
                                  .memory_budget = DEFAULT_BUDGET,
                                  .history_budget = DEFAULT_BUDGET,
                                  .stream_threads = -1};
    memset(desc, 0, size);
    memcpy(desc, &full, MIN(size, sizeof full));
}

static bool accept_desc(const loam_world_desc *given, loam_world_desc *desc, loam_error *error)
{
    if (!lm_options_accept(&table, given, desc, "loam_world_defaults", error)) {
        return false;
    }
    // The budgets are no fields of the table, so their defaults are laid under the caller's struct here.
    *desc = loam_world_defaults();
    if (given) {
        memcpy(desc, given, given->struct_size);
        desc->struct_size = sizeof *desc;
    }
    if (!desc->allocator.allocate != !desc->allocator.release) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "an allocator needs both allocate and release");
    }
    if (!desc->files.read != !desc->files.measure || !desc->files.lock != !desc->files.unlock) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "file hooks need both read and measure, and both lock and unlock");
    }
    if (!desc->files.read) {
        desc->files = loam_system_files();
    }
    if (desc->threads == 0) {
        desc->threads = MIN(lm_core_count(), MOST_THREADS);
    }
    if (desc->stream_threads < 0) {
        desc->stream_threads = CLAMP(desc->threads / 2, 1, 4);
    }
    return true;
}

// A delta may add a terrain that needs one of them at any time. Their names follow them in the same block.
static bool keep_functions(loam_world *world, const loam_function *given, loam_error *error)
{
    const size_t count = given ? (size_t)world->desc.function_count : 0;
    world->desc.function_count = (int32_t)count;
    if (count == 0) {
        return true;
    }
    loam_function *kept = lm_allocate_zeroed(&world->desc.allocator, count, sizeof *kept + LOAM_NAME_SIZE, error);
    for (size_t i = 0; kept && i < count; i++) {
        char *name = (char *)(kept + count) + i * LOAM_NAME_SIZE;
        kept[i] = given[i];
        kept[i].name = given[i].name && strlen(given[i].name) < LOAM_NAME_SIZE
                           ? memcpy(name, given[i].name, strlen(given[i].name))
                           : NULL;
    }
    world->desc.functions = kept;
    return kept != NULL;
}

loam_world *loam_world_create(const loam_world_desc *desc, loam_error *error)
{
    loam_world_desc full;
    if (!accept_desc(desc, &full, error)) {
        return NULL;
    }
    loam_world *world = lm_allocate_zeroed(&full.allocator, 1, sizeof *world, error);
    if (!world) {
        return NULL;
    }
    world->desc = full;
    world->desc.functions = NULL;
    world->next_id = 1;
    world->pager.plans = world->pager.oldest_plan = 1;
    lm_mutex_init(&world->writer);
    lm_mutex_init(&world->saver);
    lm_mutex_init(&world->pager.mutex);
    lm_slabs_init(&world->pager.pages, &world->desc.allocator, sizeof(page));
    lm_scratch_init(&world->pager.scratch, &world->desc.allocator);
    lm_streamer_init(&world->streamer);
    lm_epoch_init(&world->epoch, world);

    world->terrains = lm_terrain_list_create(&full.allocator, 0, error);
    if (world->terrains && !full.jobs.run) {
        world->pool = lm_job_pool_create(&full.allocator, full.threads, error);
        world->desc.jobs = lm_job_pool_hooks(world->pool);
    }
    if (!world->terrains || (!full.jobs.run && !world->pool) || !keep_functions(world, full.functions, error)) {
        loam_world_destroy(world);
        return NULL;
    }
    return world;
}

void loam_world_destroy(loam_world *world)
{
    if (!world) {
        return;
    }
    const loam_allocator allocator = world->desc.allocator;
    lm_streamer_destroy(world);
    lm_history_clear(world);
    lm_predictions_release(world, lm_predictions_take(world));
    lm_world_baseline_free(world);
    for (size_t i = 0; i < world->sightings.count; i++) {
        lm_release(&allocator, world->sightings.items[i].path);
    }
    lm_release(&allocator, world->sightings.items);
    terrain_list *list = world->terrains;
    for (int32_t i = 0; list && i < list->count; i++) {
        lm_terrain_release(list->items[i]);
    }
    lm_release(&allocator, list);
    lm_shared_folder_assign(world, &world->folder, NULL);
    lm_assets_destroy(world);
    lm_epoch_destroy(&world->epoch);
    lm_job_pool_destroy(world->pool);
    lm_slabs_destroy(&world->pager.pages);
    lm_scratch_destroy(&world->pager.scratch);
    lm_mutex_destroy(&world->pager.mutex);
    lm_mutex_destroy(&world->writer);
    lm_mutex_destroy(&world->saver);
    lm_release(&allocator, (void *)world->desc.functions);
    lm_release(&allocator, world);
}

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
    *holder = place;
    if (former && --former->references == 0) {
        lm_retire(&world->epoch, &former->retiree);
    }
}
