#include "delta/plan_changes.h"

#include "base/fields/fields_json.h"
#include "base/text/json.h"
#include "delta/area.h"
#include "heightfield/generated/generated.h"
#include "store/manifest.h"
#include "voxel/caves/caves.h"
#include "world/baseline/recording.h"
#include "world/description.h"
#include "world/properties/assets.h"

// Writes the members by which the receiver finds a terrain. `base_id` is 0 for a terrain that was added.
static bool name_terrain(const delta_plan *plan, cJSON *entry, uint32_t id, terrain_identity identity, uint32_t base_id)
{
    const roster_entry *base = plan->since ? NULL : lm_roster_find(plan->world, base_id);
    return lm_json_add(entry, "id", lm_json_number(id)) &&
           (identity.first_id == id || lm_json_add(entry, "first_id", lm_json_number(identity.first_id))) &&
           lm_json_add(entry, "lineage", lm_hash_to_json(identity.lineage)) &&
           (!base ||
            lm_json_add(entry, "likeness", lm_json_number((uint32_t)base->likeness.name << 16 | base->likeness.place)));
}

// Whether the terrain is gone because a resize replaced it.
static bool has_successor(const loam_world *world, const roster_entry *gone)
{
    const terrain_list *list = world->terrains;
    for (int32_t i = list->count; i-- > 0 && list->items[i]->id > gone->id;) {
        if (list->items[i]->baseline.base_id == gone->id) {
            return true;
        }
    }
    return false;
}

// Adds an entry if the terrain was removed in the period that the delta covers. Caves are named by their heightfield,
// and need no entry if that is gone too.
static bool plan_removal(delta_plan *plan, const roster_entry *gone, loam_error *error)
{
    const loam_world *world = plan->world;
    const terrain *parent = lm_terrain_list_find(world->terrains, gone->parent_id);
    if ((plan->since ? gone->departure_revision <= plan->since : !gone->is_base) ||
        lm_terrain_list_find(world->terrains, gone->id) || (gone->parent_id ? !parent : has_successor(world, gone))) {
        return true;
    }
    cJSON *entry = cJSON_CreateObject();
    const bool done =
        (parent ? name_terrain(plan, entry, parent->id, parent->baseline.identity, parent->baseline.base_id)
                : name_terrain(plan, entry, gone->id, gone->identity, gone->id)) &&
        (!parent || lm_json_add(entry, "caves", lm_json_number(gone->id))) &&
        lm_json_add(entry, "removed", lm_hash_to_json(gone->base_version));
    return lm_plan_add_json(plan, FRAME_TERRAIN, entry, done, error);
}

/// The JSON entry of one terrain, while it is being written.
typedef struct entry_builder {
    delta_plan *plan;
    terrain *land;
    uint64_t since; ///< The revision after which changes count, or 0 for all changes since the base.
    cJSON *entry;
    bool has_changes; ///< The entry says more than which terrain it is.
    loam_error *error;
} entry_builder;

// Adds `item` to the entry's member `key`, which is created if need be: an object if `inner_key` is given, else an
// array.
static bool add_within(entry_builder *work, const char *key, const char *inner_key, cJSON *item)
{
    cJSON *holder = cJSON_GetObjectItemCaseSensitive(work->entry, key);
    if (!holder) {
        holder = inner_key ? cJSON_AddObjectToObject(work->entry, key) : cJSON_AddArrayToObject(work->entry, key);
    }
    work->has_changes = true;
    return lm_json_add(holder, inner_key, item) || plan_out_of_memory(work->error);
}

static bool describe_property(void *context, const loam_field *field, const char *key, size_t offset)
{
    entry_builder *work = context;
    const char *value = (const char *)lm_draft_properties(NULL, work->land) + offset;
    return add_within(work, "properties", key, lm_field_to_json(field, value)) &&
           (work->since ||
            add_within(work, "were", key,
                       lm_field_to_json(field, (const char *)lm_base_properties(work->land) + offset))) &&
           (field->role != LOAM_ROLE_ASSET || !loam_is_asset_name(value) ||
            lm_plan_add_asset(work->plan, value, work->error));
}

static bool describe_properties(entry_builder *work)
{
    const terrain_baseline *baseline = &work->land->baseline;
    if (!work->since) {
        return !baseline->properties ||
               lm_fields_visit_changes(loam_properties_fields(), lm_base_properties(work->land),
                                       lm_draft_properties(NULL, work->land), describe_property, work);
    }
    bool done = true;
    for (size_t i = 0; done && i < baseline->changed_properties.count; i++) {
        const property_record *record = &baseline->changed_properties.items[i];
        done = record->revision <= work->since || describe_property(work, record->field, record->key, record->offset);
    }
    return done;
}

static bool describe_region(entry_builder *work, const loam_biome_region *disc)
{
    return add_within(work, lm_biomes_hold(work->land->biomes, disc) ? "added_biomes" : "removed_biomes", NULL,
                      lm_fields_to_object(loam_biome_region_fields(), disc));
}

static bool describe_biomes(entry_builder *work)
{
    const loam_allocator *allocator = &work->land->world->desc.allocator;
    const terrain_baseline *baseline = &work->land->baseline;
    biome_changes changes = {0};
    bool done =
        work->since || lm_biomes_compare(allocator, baseline->biomes, work->land->biomes, &changes, work->error);
    for (size_t i = 0; done && i < changes.removed.count + changes.added.count; i++) {
        done = describe_region(work, i < changes.removed.count ? &changes.removed.items[i]
                                                               : &changes.added.items[i - changes.removed.count]);
    }
    lm_biome_changes_free(allocator, &changes);
    for (size_t i = baseline->changed_biomes.count;
         done && work->since && i-- > 0 && baseline->changed_biomes.items[i].revision > work->since;) {
        done = describe_region(work, &baseline->changed_biomes.items[i].region);
    }
    return done;
}

static bool describe_addition(entry_builder *work)
{
    const terrain *land = work->land;
    const char *names[MOST_TERRAIN_ASSETS];
    bool done = (lm_json_add(work->entry, "added", lm_terrain_describe(land)) &&
                 lm_json_add(work->entry, "first_version", lm_hash_to_json(land->baseline.first_version))) ||
                plan_out_of_memory(work->error);
    for (int32_t left = lm_assets_used(lm_draft_properties(NULL, land), names); done && left > 0; left--) {
        done = lm_plan_add_asset(work->plan, names[left - 1], work->error);
    }
    return done;
}

static bool add_cells(cJSON *entry, const char *key, loam_extent cells)
{
    return lm_json_add(entry, key, cJSON_CreateIntArray((const int[]){cells.x, cells.z}, 2));
}

static bool describe_heightfield_or_volume(entry_builder *work)
{
    const terrain *land = work->land;
    const terrain_baseline *baseline = &land->baseline;
    if (!work->since && !baseline->base_id) {
        return describe_addition(work);
    }
    bool done = true;
    for (size_t i = 0; done && !work->since && i < baseline->resizes.count; i++) {
        const resize_step size = baseline->resizes.items[i];
        cJSON *numbers = cJSON_CreateArray();
        done = add_within(work, "resizes", NULL, numbers) &&
               ((lm_json_add(numbers, NULL, lm_json_number(size.samples.x)) &&
                 lm_json_add(numbers, NULL, lm_json_number(size.samples.z)) &&
                 lm_json_add(numbers, NULL, lm_json_number(size.cell.x)) &&
                 lm_json_add(numbers, NULL, lm_json_number(size.cell.z))) ||
                plan_out_of_memory(work->error));
    }
    return done && describe_properties(work) && describe_biomes(work) &&
           (work->since ||
            (add_cells(work->entry, "cells", land->grid.cells) &&
             (baseline->resizes.count == 0 ||
              add_cells(work->entry, "former_cells", lm_roster_find(land->world, baseline->base_id)->cells))) ||
            plan_out_of_memory(work->error));
}

static bool describe(entry_builder *work)
{
    const terrain *land = work->land;
    const terrain *owner = land->parent_id ? lm_terrain_list_find(land->world->terrains, land->parent_id) : land;
    work->has_changes = !work->since && !land->baseline.base_id;
    if (!name_terrain(work->plan, work->entry, owner->id, owner->baseline.identity, owner->baseline.base_id)) {
        return plan_out_of_memory(work->error);
    }
    if (owner == land) {
        return describe_heightfield_or_volume(work);
    }
    return (lm_json_add(work->entry, "caves", lm_json_number(land->id)) &&
            lm_json_add(work->entry, "division", lm_json_number(cave_division(owner, land))) &&
            (!work->has_changes || lm_json_add(work->entry, "added", cJSON_CreateTrue()))) ||
           plan_out_of_memory(work->error);
}

// Adds all chunks of an added terrain as they were first made, unless the receiver can generate them from its
// description.
static bool plan_ground(delta_plan *plan, terrain *land, loam_error *error)
{
    const loam_extent chunks =
        land->fill || lm_generated_can_repeat(land) ? (loam_extent){0} : grid_chunks(&land->grid, 0);
    bool done = true;
    for (int32_t i = 0; done && i < chunks.x * chunks.z; i++) {
        const loam_chunk_key key = {.x = i % chunks.x, .z = i / chunks.x};
        const chunk_record *record = key_map_find(land->baseline.chunks, key);
        reader scope = reader_begin(plan->world);
        page *first = record ? record->base : lm_terrain_page(&scope, land, key, error);
        done = first && lm_plan_add_chunk(plan, FRAME_GROUND, land, (chunk_source){key, .after = first}, error);
        reader_end(&scope);
    }
    return done;
}

static bool plan_chunk(delta_plan *plan, terrain *land, const chunk_record *record, uint64_t since, loam_error *error)
{
    reader scope = reader_begin(plan->world);
    chunk_source source = {record->key, since ? NULL : record->base,
                           .after = lm_terrain_page(&scope, land, record->key, error)};
    for (int32_t i = 0; since && i < record->count; i++) {
        source.parts[source.part_count] = record->changes[i].part;
        source.part_count += record->changes[i].revision > since;
    }
    const bool done = source.after && ((!since && pages_match(source.before, source.after)) ||
                                       lm_plan_add_chunk(plan, FRAME_CHANGES, land, source, error));
    reader_end(&scope);
    return done;
}

static bool plan_chunks(delta_plan *plan, terrain *land, uint64_t since, loam_error *error)
{
    key_list keys = {.allocator = &plan->world->desc.allocator};
    bool done = !since || lm_list_changed(land, since, &keys, error);
    const chunk_record *record = NULL;
    FOR_EACH_IN_MAP (record, since ? NULL : land->baseline.chunks) {
        done = done && lm_key_list_add(&keys, record->key, error);
    }
    lm_key_list_sort(&keys);
    for (size_t i = 0; done && i < keys.count; i++) {
        done = !lm_chunk_in_area(land, keys.keys[i], plan->area) ||
               plan_chunk(plan, land, key_map_find(land->baseline.chunks, keys.keys[i]), since, error);
    }
    lm_key_list_free(&keys);
    return done;
}

static bool plan_terrain(delta_plan *plan, terrain *land, loam_error *error)
{
    const terrain_baseline *baseline = &land->baseline;
    // A terrain that was added after the update's start is sent in full.
    const uint64_t since = baseline->arrival_revision > plan->since ? 0 : plan->since;
    if (land->revision <= MAX(since, plan->world->baseline.revision)) {
        return true;
    }
    entry_builder work = {plan, land, since, cJSON_CreateObject(), false, error};
    if (!describe(&work)) {
        cJSON_Delete(work.entry);
        return false;
    }
    const uint64_t chunks = plan->chunks;
    const bool done = lm_plan_add_json(plan, FRAME_TERRAIN, work.entry, true, error) &&
                      (since || baseline->base_id || plan_ground(plan, land, error)) &&
                      plan_chunks(plan, land, since, error);
    // Nothing has changed after all, so the entry is taken out again.
    if (done && !work.has_changes && plan->chunks == chunks) {
        cJSON_free(plan->frames.items[--plan->frames.count].text);
    }
    return done;
}

bool lm_plan_changes(delta_plan *plan, loam_error *error)
{
    const loam_world *world = plan->world;
    const terrain_list *list = world->terrains;
    bool done = true;
    for (size_t i = 0; done && i < world->baseline.roster.count; i++) {
        done = plan_removal(plan, &world->baseline.roster.items[i], error);
    }
    for (int32_t i = 0; done && i < list->count; i++) {
        done = plan_terrain(plan, list->items[i], error);
    }
    return done;
}
