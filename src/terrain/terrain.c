// The life of a terrain, from its first chunk to its release.
#include "terrain/terrain.h"

#include "base/error.h"
#include "base/fields.h"
#include "base/hash.h"
#include "base/jobs.h"
#include "base/memory.h"
#include "terrain/assets.h"
#include "terrain/draft.h"
#include "terrain/generated.h"
#include "terrain/look.h"

static void destroy_terrain(retiree *self, void *context)
{
    loam_world *world = context;
    terrain *land = (terrain *)self;
    lm_regions_destroy(land);
    lm_baseline_free(land);
    biome_list *biomes = land->biomes;
    lm_biomes_assign(world, &biomes, NULL);
    land->kind->free_origin(land);
    lm_shared_folder_assign(world, &land->folder, NULL);
    lm_release(&world->desc.allocator, land->placement);
    lm_release(&world->desc.allocator, land);
}

terrain *lm_terrain_create(loam_world *world, const terrain_kind *kind, const grid *shape,
                           const loam_properties *properties, loam_error *error)
{
    grid accepted = *shape;
    const int32_t levels = lm_world_given(world, error) ? kind->accept_grid(&accepted, error) : 0;
    if (levels == 0) {
        return NULL;
    }
    placement *placed = lm_placement_create(&world->desc.allocator, properties, error);
    terrain *land = placed && lm_assets_adopt(world, &placed->properties, error)
                        ? lm_allocate(&world->desc.allocator, 1, sizeof *land, error)
                        : NULL;
    if (!land) {
        lm_release(&world->desc.allocator, placed);
        return NULL;
    }
    *land = (terrain){.retiree.destroy = destroy_terrain,
                      .range = pack_range(NO_RANGE),
                      .levels = levels,
                      .grid = accepted,
                      .kind = kind,
                      .world = world,
                      .references = 1};
    land->placement = placed;
    return land;
}

void lm_terrain_release(terrain *land)
{
    if (land && --land->references == 0) {
        lm_retire(&land->world->epoch, &land->retiree);
    }
}

bool lm_terrain_retain(terrain *land)
{
    int32_t references = land->references;
    while (references > 0 && !atomic_compare_exchange_weak(&land->references, &references, references + 1)) {
    }
    return references > 0;
}

const terrain *lm_reader_begin_on(reader *scope, const loam_world *world, loam_terrain handle, loam_error *error)
{
    if (!lm_world_given(world, error)) {
        return NULL;
    }
    *scope = reader_begin(world);
    const terrain *land = lm_world_find(world, handle, error);
    if (!land) {
        reader_end(scope);
    }
    return land;
}

terrain *lm_terrain_acquire(const loam_world *world, loam_terrain handle, loam_error *error)
{
    for (;;) {
        reader scope;
        terrain *land = (terrain *)lm_reader_begin_on(&scope, world, handle, error);
        if (!land) {
            return NULL;
        }
        // With no references left it has just been freed, and the next look will say so.
        const bool acquired = lm_terrain_retain(land);
        reader_end(&scope);
        if (acquired) {
            return land;
        }
    }
}

bool lm_terrain_is(const terrain *land, const terrain_kind *kind, loam_error *error)
{
    return land->kind == kind || FAIL(error, LOAM_ERROR_ARGUMENT, "this needs a %s, and terrain %u is a %s", kind->noun,
                                      land->id, land->kind->noun);
}

bool lm_terrain_has_level(const terrain *land, int32_t level, loam_error *error)
{
    return (level >= 0 && level < land->levels) ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "level must be from 0 to %d, not %d", land->levels - 1, level);
}

loam_transform lm_terrain_transform(const terrain *land)
{
    const reader scope = reader_begin(land->world);
    const placement *placed = land->placement;
    const loam_transform transform = placed->transform;
    reader_end(&scope);
    return transform;
}

bool lm_terrain_put(terrain *land, loam_chunk_key key, chunk *made, loam_error *error)
{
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
    scope.has_loaded = true;
    reader_end(&scope);
    return done;
}

typedef struct pouring {
    terrain *land;
    fill *source;
    int32_t regions_across;
    int32_t first_region;
} pouring;

static bool pour_chunk(void *job, int32_t index, loam_error *error)
{
    const pouring *work = job;
    const int32_t number = work->first_region + index / REGION_CHUNKS;
    const loam_chunk_key area = {.x = number % work->regions_across, .z = number / work->regions_across};
    const loam_chunk_key key = key_in_region(area, index % REGION_CHUNKS);
    return !lm_grid_has_chunk(&work->land->grid, key) ||
           lm_terrain_put(work->land, key, work->source->make(work->source, terrain_site(work->land, key), error),
                          error);
}

bool lm_terrain_pour(terrain *land, fill *source, const char *task, loam_error *error)
{
    const loam_world_desc *host = &land->world->desc;
    const loam_extent regions = grid_chunks(&land->grid, REGION_SHIFT);
    const int32_t total = regions.x * regions.z;
    pouring work = {.land = land, .source = source, .regions_across = regions.x};
    for (; work.first_region < total; work.first_region += host->threads) {
        const int32_t count = MIN(host->threads, total - work.first_region);
        if (!lm_progress(&host->progress, task, (double)work.first_region / total, error) ||
            !lm_parallel_for(&host->jobs, count * REGION_CHUNKS, pour_chunk, &work, error)) {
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
    lm_look_settle(&placed->properties, unpack_range(land->range));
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
    lm_world_tidy(world);
    return handle;
}

uint64_t lm_terrain_hash(const terrain *land)
{
    lm_mutex_lock(&land->world->pager.mutex);
    const uint64_t hash = hash_mix(land->fill ? land->fill->hash : 0, land->hash);
    lm_mutex_unlock(&land->world->pager.mutex);
    return hash;
}
