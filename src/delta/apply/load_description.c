// Applying a delta's changes to a terrain's properties and biome regions.
#include "base/fields/fields_json.h"
#include "base/text/json.h"
#include "delta/apply/delta_load.h"
#include "world/properties/assets.h"
#include "world/properties/look.h"

#include <stdlib.h>

staged_receipt *lm_receipt_of(delta_load *work, terrain *land, loam_error *error)
{
    loam_world *world = work->edit.world;
    for (size_t i = work->receipts.count; i-- > 0;) {
        if (work->receipts.items[i].land == land) {
            return &work->receipts.items[i];
        }
    }
    const received_description *former = &land->baseline.received;
    placement *properties =
        ARRAY_RESERVE(&world->desc.allocator, &work->receipts, 1, error)
            ? lm_placement_create(&world->desc.allocator,
                                  former->properties ? &former->properties->properties : lm_base_properties(land),
                                  error)
            : NULL;
    if (!properties) {
        return NULL;
    }
    staged_receipt *receipt = &work->receipts.items[work->receipts.count++];
    *receipt = (staged_receipt){land, {.properties = properties}, land->baseline.is_received};
    lm_biomes_assign(world, &receipt->description.biomes, former->biomes);
    land->references++;
    return receipt;
}

void lm_receipts_end(delta_load *work, bool is_committed)
{
    loam_world *world = work->edit.world;
    for (size_t i = 0; i < work->receipts.count; i++) {
        staged_receipt *receipt = &work->receipts.items[i];
        terrain_baseline *baseline = &receipt->land->baseline;
        received_description unwanted = receipt->description;
        if (is_committed) {
            unwanted = baseline->received;
            baseline->received = receipt->description;
        } else {
            baseline->is_received = receipt->was_received;
        }
        lm_release(&world->desc.allocator, unwanted.properties);
        lm_biomes_assign(world, &unwanted.biomes, NULL);
        lm_terrain_release(receipt->land);
    }
    lm_release(&world->desc.allocator, work->receipts.items);
    work->receipts.items = NULL;
    work->receipts.count = work->receipts.capacity = 0;
}

static bool set_properties(delta_load *work, terrain *land, loam_properties *properties, loam_error *error)
{
    lm_choose_snow_line(properties, unpack_range(land->range));
    return lm_assets_refuse_paths(properties, error) && lm_draft_set_properties(&work->edit, land, properties, error);
}

bool lm_load_whole_description(delta_load *work, terrain *land, const loam_properties *properties, biome_list *biomes,
                               loam_error *error)
{
    staged_receipt *receipt = lm_receipt_of(work, land, error);
    if (!receipt) {
        return false;
    }
    loam_properties *received = &receipt->description.properties->properties;
    loam_properties merged = *lm_draft_properties(&work->edit, land);
    lm_fields_merge(loam_properties_fields(), &merged, received, properties);
    *received = *properties;
    if (!set_properties(work, land, &merged, error) ||
        !lm_biomes_merge(&work->edit, land, receipt->description.biomes, biomes, error)) {
        return false;
    }
    lm_biomes_assign(work->edit.world, &receipt->description.biomes, biomes);
    return true;
}

typedef struct conflict_check {
    delta_load *work;
    const terrain *land;
    const loam_properties *sent;
    loam_error *error;
} conflict_check;

// Called for each property whose value here is not the one that the sender started from. That is a conflict, unless the
// value here is already the sender's new one.
static bool report_property(void *context, const loam_field *field, const char *key, size_t offset)
{
    const conflict_check *check = context;
    return lm_field_equal(field, offset, check->sent, lm_draft_properties(&check->work->edit, check->land)) ||
           lm_report_conflict(check->work, check->land, (loam_conflict){.outcome = LOAM_CONFLICT_REPLACED}, key, NULL,
                              check->error);
}

static bool load_properties(delta_load *work, staged_receipt *receipt, const cJSON *entry, loam_error *error)
{
    const loam_fields *table = loam_properties_fields();
    const cJSON *changed = json_member(entry, "properties"), *former = json_member(entry, "were");
    const loam_properties *current = lm_draft_properties(&work->edit, receipt->land);
    loam_properties sent = *current, expected = *current;
    return lm_fields_check_versions(table, changed, error) && lm_fields_from_object(table, &sent, changed, error) &&
           (!former || !work->is_other_version || work->policy == MERGE_OVERWRITE ||
            (lm_fields_from_object(table, &expected, former, error) &&
             lm_fields_visit_changes(table, current, &expected, report_property,
                                     &(conflict_check){work, receipt->land, &sent, error}))) &&
           lm_fields_from_object(table, &receipt->description.properties->properties, changed, error) &&
           set_properties(work, receipt->land, &sent, error);
}

static bool read_regions(const loam_allocator *allocator, const cJSON *list, biome_array *regions, loam_error *error)
{
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, list) {
        loam_biome_region disc;
        if (!lm_biome_from_json(item, &disc, error) || !ARRAY_ADD(allocator, regions, disc, error)) {
            return false;
        }
    }
    return true;
}

// Sorts by id and removes duplicates. An update lists a region once for each time that it was added or removed.
static void drop_repeats(biome_array *regions)
{
    size_t kept = 0;
    if (regions->count > 0) {
        qsort(regions->items, regions->count, sizeof *regions->items, lm_biome_compare_ids);
    }
    for (size_t i = 0; i < regions->count; i++) {
        if (kept == 0 || regions->items[kept - 1].id != regions->items[i].id) {
            regions->items[kept++] = regions->items[i];
        }
    }
    regions->count = kept;
}

static bool load_biomes(delta_load *work, staged_receipt *receipt, const cJSON *entry, loam_error *error)
{
    loam_world *world = work->edit.world;
    const loam_allocator *allocator = &world->desc.allocator;
    terrain *land = receipt->land;
    biome_changes changes = {0};
    biome_list *former = NULL;
    lm_biomes_assign(world, &former, lm_draft_biomes(&work->edit, land));
    bool done = read_regions(allocator, json_member(entry, "removed_biomes"), &changes.removed, error) &&
                read_regions(allocator, json_member(entry, "added_biomes"), &changes.added, error);
    drop_repeats(&changes.added);
    uint32_t *ids = done ? lm_allocate(allocator, changes.added.count, sizeof *ids, error) : NULL;
    done = ids && lm_biomes_change(&work->edit, land, &changes, ids, error) &&
           lm_biomes_follow(world, &receipt->description.biomes, former, lm_draft_biomes(&work->edit, land), error);
    for (size_t i = 0; done && i < changes.added.count; i++) {
        done = lm_report_new_id(
            work, (loam_new_id){.terrain = {land->id}, .sent = changes.added.items[i].id, .given = ids[i]}, error);
    }
    lm_release(allocator, ids);
    lm_biomes_assign(world, &former, NULL);
    lm_biome_changes_free(allocator, &changes);
    return done;
}

bool lm_load_description(delta_load *work, terrain *land, const cJSON *entry, loam_error *error)
{
    const bool has_properties = json_member(entry, "properties");
    const bool has_biomes = json_member(entry, "removed_biomes") || json_member(entry, "added_biomes");
    if (!has_properties && !has_biomes) {
        return true;
    }
    staged_receipt *receipt = lm_receipt_of(work, land, error);
    return receipt && (!has_properties || load_properties(work, receipt, entry, error)) &&
           (!has_biomes || load_biomes(work, receipt, entry, error));
}
