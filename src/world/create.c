// Creating and destroying a world.
#include "base/error.h"
#include "base/fields/fields.h"
#include "base/jobs.h"
#include "world/properties/assets.h"
#include "world/terrain.h"

#include <string.h>

enum {
    DEFAULT_BUDGET = 256 << 20,
    MOST_THREADS = 1024
};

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
    // The field table does not cover the budgets, so their defaults are applied here, under the caller's values.
    *desc = loam_world_defaults();
    if (given) {
        memcpy(desc, given, given->struct_size);
        desc->struct_size = sizeof *desc;
    }
    if (!desc->allocator.allocate != !desc->allocator.release) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "an allocator needs both allocate and release");
    }
    if (!desc->jobs.start != !desc->jobs.finish) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "job hooks need both start and finish, or neither");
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

// Copies the host's named functions, since a delta may add a terrain that needs one of them at any later time. The
// names are stored after the array, in the same allocation.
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
    world->kinds = lm_kinds;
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
    const bool needs_pool = !full.jobs.run && !full.jobs.start;
    if (world->terrains && needs_pool) {
        world->pool = lm_job_pool_create(&full.allocator, full.threads, error);
        world->desc.jobs = lm_job_pool_hooks(world->pool);
    }
    if (!world->terrains || (needs_pool && !world->pool) || !keep_functions(world, full.functions, error)) {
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
    for (size_t i = 0; i < world->known_paths.count; i++) {
        lm_release(&allocator, world->known_paths.items[i].path);
    }
    lm_release(&allocator, world->known_paths.items);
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
