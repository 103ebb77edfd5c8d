#include "world/new_terrain.h"

#include "base/error.h"
#include "base/jobs.h"
#include "world/edit/commit.h"
#include "world/edit/draft.h"
#include "world/paging/replace_slot.h"
#include "world/properties/look.h"

#include <assert.h>

bool lm_terrain_put(terrain *land, loam_chunk_key key, chunk *made, loam_error *error)
{
    assert(key.level == 0);
    loam_world *world = land->world;
    page *held = lm_page_create(world, land->kind, made, false, error);
    reader scope = reader_begin(world);
    const bool done = held && lm_slot_prepare(&scope, land, key, error);
    lm_mutex_lock(&world->pager.mutex);
    if (done) {
        lm_slot_replace(land, key, held, 0);
    }
    lm_page_release_locked(world, held);
    lm_mutex_unlock(&world->pager.mutex);
    // The new chunk may have taken the world over its memory budget.
    scope.has_loaded = true;
    reader_end(&scope);
    return done;
}

typedef struct put_all_job {
    terrain *land;
    fill *source;
    int32_t regions_across;
    int32_t first_region;
} put_all_job;

static bool make_and_put_chunk(void *job, int32_t index, loam_error *error)
{
    const put_all_job *work = job;
    const int32_t number = work->first_region + index / REGION_CHUNKS;
    const loam_chunk_key area = {.x = number % work->regions_across, .z = number / work->regions_across};
    const loam_chunk_key key = key_in_region(area, index % REGION_CHUNKS);
    return !lm_grid_has_chunk(&work->land->grid, key) ||
           lm_terrain_put(work->land, key, work->source->make(work->source, terrain_site(work->land, key), error),
                          error);
}

bool lm_terrain_put_all(terrain *land, fill *source, const char *task, loam_error *error)
{
    const loam_world_desc *host = &land->world->desc;
    const loam_extent regions = grid_chunks(&land->grid, REGION_SHIFT);
    const int32_t total = regions.x * regions.z;
    put_all_job work = {.land = land, .source = source, .regions_across = regions.x};
    for (; work.first_region < total; work.first_region += host->threads) {
        const int32_t count = MIN(host->threads, total - work.first_region);
        if (!lm_progress(&host->progress, task, (double)work.first_region / total, error) ||
            !lm_parallel_for(&host->jobs, count * REGION_CHUNKS, make_and_put_chunk, &work, error)) {
            return false;
        }
    }
    return lm_progress(&host->progress, task, 1, error);
}

bool lm_terrain_check_whole(const terrain *land, loam_error *error)
{
    if (land->fill || land->grid.domain == LOAM_DOMAIN_ENDLESS) {
        return land->fill || FAIL(error, LOAM_ERROR_ARGUMENT, "endless land needs its generator");
    }
    const loam_extent chunks = grid_chunks(&land->grid, 0);
    return land->written_chunks == (uint64_t)chunks.x * (uint64_t)chunks.z ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "the index does not cover the terrain's %d x %d cells", land->grid.cells.x,
                land->grid.cells.z);
}

bool lm_terrain_complete(terrain *land, loam_error *error)
{
    placement *placed = land->placement;
    lm_choose_snow_line(&placed->properties, unpack_range(land->range));
    land->first_hash = lm_terrain_hash(land);
    lm_baseline_start(land);
    return lm_terrain_build_levels(land, error);
}

loam_terrain lm_terrain_finish(terrain *land, bool is_made, loam_error *error)
{
    loam_terrain handle = {0};
    if (!land) {
        return handle;
    }
    loam_world *world = land->world;
    draft edit;
    if (is_made && lm_terrain_complete(land, error) && lm_draft_begin(&edit, world, error)) {
        land->id = land->baseline.identity.first_id = lm_draft_new_id(&edit);
        handle.id = lm_draft_end(&edit, lm_draft_set_presence(&edit, land, true, error), error) ? land->id : 0;
    }
    lm_terrain_release(land);
    lm_world_reclaim(world);
    return handle;
}
