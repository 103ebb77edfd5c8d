#include "world/terrain.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "world/properties/assets.h"

#include <assert.h>

static void destroy_terrain(retiree *self, void *context)
{
    loam_world *world = context;
    terrain *land = (terrain *)self;
    lm_regions_destroy(land);
    lm_baseline_forget(land);
    biome_list *biomes = land->biomes;
    lm_biomes_assign(world, &biomes, NULL);
    land->kind->free_origin(land);
    lm_shared_folder_assign(world, &land->folder, NULL);
    lm_release(&world->desc.allocator, land->placement);
    lm_release(&world->desc.allocator, land);
}

terrain *lm_terrain_create(loam_world *world, loam_kind kind, const grid *shape, const loam_properties *properties,
                           loam_error *error)
{
    grid accepted = *shape;
    const int32_t levels = lm_world_given(world, error) ? world->kinds[kind]->accept_grid(&accepted, error) : 0;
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
                      .kind = world->kinds[kind],
                      .world = world,
                      .references = 1};
    land->placement = placed;
    return land;
}

void lm_terrain_release(terrain *land)
{
    assert(!land || land->references > 0);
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
        // With no references left the terrain has just been removed, and the next lookup will report that.
        const bool acquired = lm_terrain_retain(land);
        reader_end(&scope);
        if (acquired) {
            return land;
        }
    }
}

bool lm_terrain_is(const terrain *land, loam_kind kind, loam_error *error)
{
    return land->kind->id == kind || FAIL(error, LOAM_ERROR_ARGUMENT, "this needs a %s, and terrain %u is a %s",
                                          land->world->kinds[kind]->noun, land->id, land->kind->noun);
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

uint64_t lm_terrain_hash(const terrain *land)
{
    lm_mutex_lock(&land->world->pager.mutex);
    const uint64_t hash = hash_mix(land->fill ? land->fill->hash : 0, land->hash);
    lm_mutex_unlock(&land->world->pager.mutex);
    return hash;
}
