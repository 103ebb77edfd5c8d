#include "world/baseline/baseline.h"

#include "world/baseline/version_hashes.h"
#include "world/writer.h"

#include <loam/delta.h>

#include <assert.h>
#include <string.h>

// Generated land that is unedited is identified by its settings, so that it gets the same hash whether its chunks are
// stored or generated on demand. Returns 0 for any other land.
static uint64_t recipe_of(const terrain *land, uint64_t ground)
{
    return land->kind->recipe_of && ground == land->first_hash ? land->kind->recipe_of(land) : 0;
}

static void take_as_base(terrain *land)
{
    terrain_baseline *baseline = &land->baseline;
    const uint64_t ground = lm_terrain_hash(land), recipe = recipe_of(land, ground);
    lm_baseline_forget(land);
    lm_biomes_assign(land->world, &baseline->biomes, land->biomes);
    lm_biomes_assign(land->world, &baseline->received.biomes, land->biomes);
    baseline->format1_hash = hash_mix(lm_fields_hash(land->kind->grid_fields, &land->grid), recipe ? recipe : ground);
}

void lm_baseline_start(terrain *land)
{
    terrain_baseline *baseline = &land->baseline;
    const uint64_t shape = lm_fields_hash(land->kind->grid_fields, &land->grid), ground = lm_terrain_hash(land);
    // Worlds of format 1 have no first hash for terrains that were resized.
    const uint64_t first = land->first_hash ? land->first_hash : ground, recipe = recipe_of(land, land->first_hash);
    take_as_base(land);
    baseline->identity = (terrain_identity){land->parent_id ? 0 : hash_mix(shape, recipe ? recipe : first), land->id};
    if (land->parent_id) {
        baseline->version = land->hash;
    } else if (recipe_of(land, ground) || land->fill) {
        baseline->version = baseline->format1_hash;
    } else {
        baseline->version = shape + land->hash;
    }
    baseline->first_version = baseline->version;
}

const loam_properties *lm_base_properties(const terrain *land)
{
    return land->baseline.properties ? &land->baseline.properties->properties : lm_draft_properties(NULL, land);
}

terrain_likeness lm_likeness_of(const loam_properties *properties)
{
    const loam_vec3 place[] = {properties->position, properties->rotation};
    return (terrain_likeness){
        properties->name[0] ? (uint16_t)(lm_hash(properties->name, strlen(properties->name), 0) | 1) : 0,
        (uint16_t)lm_hash(place, sizeof place, 0)};
}

static double area_of(const grid *shape)
{
    return shape->domain == LOAM_DOMAIN_ENDLESS ? INFINITY
                                                : shape->cells.x * shape->cell.x * shape->cells.z * shape->cell.z;
}

bool lm_world_prepare_base(loam_world *world, size_t terrains, loam_error *error)
{
    world_baseline *baseline = &world->baseline;
    return ARRAY_RESERVE(&world->desc.allocator, &baseline->roster, terrains, error) &&
           ARRAY_RESERVE(&world->desc.allocator, &baseline->sent_descriptions, 1, error);
}

static void clear_roster(world_baseline *baseline)
{
    for (; baseline->roster.count > 0; baseline->roster.count--) {
        lm_terrain_release(baseline->roster.items[baseline->roster.count - 1].set_aside);
    }
}

void lm_world_set_base(loam_world *world)
{
    world_baseline *baseline = &world->baseline;
    const terrain_list *list = world->terrains;
    clear_roster(baseline);
    assert(baseline->roster.capacity >= (size_t)list->count && baseline->sent_descriptions.capacity > 0);
    for (int32_t i = 0; i < list->count; i++) {
        terrain *land = list->items[i];
        take_as_base(land);
        land->baseline.base_id = land->id;
        baseline->roster.items[baseline->roster.count++] =
            (roster_entry){land->id,
                           land->parent_id,
                           land->baseline.identity,
                           .is_base = true,
                           .base_version = land->baseline.version,
                           .likeness = lm_likeness_of(lm_base_properties(land)),
                           .cells = land->grid.cells,
                           .area = area_of(&land->grid)};
    }
    const world_hashes hashes = lm_world_hashes(world, NULL, true);
    baseline->is_set = true;
    baseline->version = version_of(hashes);
    baseline->revision = world->revision;
    baseline->next_id = world->next_id;
    baseline->story = (change_story){0};
    baseline->is_story_received = false;
    baseline->story_revision = baseline->received_revision = 0;
    baseline->received_description = hashes.description;
    baseline->sent_descriptions.items[0] = (hash_at_revision){hashes.description, baseline->revision};
    baseline->sent_descriptions.count = 1;
}

void lm_world_baseline_free(loam_world *world)
{
    world_baseline *baseline = &world->baseline;
    clear_roster(baseline);
    lm_release(&world->desc.allocator, baseline->roster.items);
    lm_release(&world->desc.allocator, baseline->ancestors.items);
    lm_release(&world->desc.allocator, baseline->segments.items);
    lm_release(&world->desc.allocator, baseline->sent_descriptions.items);
}

bool loam_delta_set_base(loam_world *world, loam_error *error)
{
    if (!lm_world_begin_writing(world, error)) {
        return false;
    }
    world_baseline *baseline = &world->baseline;
    const terrain_list *list = world->terrains;
    const bool has_changed = baseline->is_set && version_of(lm_world_hashes(world, NULL, true)) != baseline->version;
    const bool done =
        lm_world_prepare_base(world, (size_t)list->count, error) &&
        (!has_changed || ARRAY_ADD(&world->desc.allocator, &baseline->ancestors, lm_base_as_ancestor(world), error));
    if (done) {
        lm_history_clear(world);
        lm_predictions_release(world, lm_predictions_take(world));
        lm_world_set_base(world);
        baseline->segments.count = 0;
        baseline->saved_revision = 0;
        baseline->has_clients = baseline->has_clients && baseline->is_told_of_clients;
    }
    lm_world_end_writing(world);
    return done;
}

void loam_delta_set_serving(loam_world *world, bool has_clients)
{
    if (lm_world_begin_writing(world, NULL)) {
        world->baseline.is_told_of_clients = true;
        world->baseline.has_clients = has_clients;
        lm_world_end_writing(world);
    }
}
