// The first half of a save: listing all that it will write, and all that it must not delete. No chunk is copied here,
// since world/paging/snapshot.h captures regions as they are needed.
#include "base/text/json.h"
#include "delta/plan_changes.h"
#include "save/save_job.h"
#include "store/manifest.h"
#include "world/baseline/version_json.h"
#include "world/description.h"
#include "world/properties/assets.h"
#include "world/writer.h"

#include <assert.h>

enum {
    /// The coarse levels are built without the writer's lock up to this many times. If edits still keep making them
    /// stale, they are built with the lock held.
    MOST_LEVEL_PASSES = 8
};

void lm_save_release_terrains(save_job *work)
{
    for (; work->terrains.count > 0; work->terrains.count--) {
        lm_terrain_release(work->terrains.items[work->terrains.count - 1]);
    }
}

static bool list_terrains(save_job *work, loam_error *error)
{
    assert(work->world->is_writing);
    const terrain_list *list = work->world->terrains;
    lm_save_release_terrains(work);
    work->revision = work->world->revision;
    if (!ARRAY_RESERVE(&work->world->desc.allocator, &work->terrains, (size_t)list->count, error)) {
        return false;
    }
    for (int32_t i = 0; i < list->count; i++) {
        list->items[i]->references++;
        work->terrains.items[work->terrains.count++] = list->items[i];
    }
    return true;
}

static bool build_levels(const save_job *work, loam_error *error)
{
    bool done = true;
    for (size_t i = 0; done && i < work->terrains.count; i++) {
        done = lm_terrain_build_levels(work->terrains.items[i], error);
    }
    return done;
}

// Becomes the writer at a moment when no coarse chunk is stale. On failure the caller is not the writer.
static bool begin_with_levels(save_job *work, loam_error *error)
{
    loam_world *world = work->world;
    for (int32_t pass = 0; lm_world_begin_writing(world, error); pass++) {
        if (pass > 0 && world->revision == work->revision) {
            return true;
        }
        const bool is_listed = list_terrains(work, error);
        if (is_listed && pass == MOST_LEVEL_PASSES && build_levels(work, error)) {
            return true;
        }
        lm_world_end_writing(world);
        if (!is_listed || pass == MOST_LEVEL_PASSES || !build_levels(work, error)) {
            return false;
        }
    }
    return false;
}

static bool list_regions(save_job *work, terrain *land, loam_error *error)
{
    const bool is_at_home = work->has_our_regions && land->folder == work->target;
    lm_mutex_lock(&work->world->pager.mutex);
    const key_map *map = land->regions;
    const bool done = ARRAY_RESERVE(&work->world->desc.allocator, &work->regions, map ? map->count : 0, error);
    const region *area = NULL;
    FOR_EACH_IN_MAP (area, done ? map : NULL) {
        if (area->unsaved || area->record.present) {
            saved_region *saved = &work->regions.items[work->regions.count++];
            *saved = (saved_region){.record = area->record, .land = land, .is_pending = area->unsaved || !is_at_home};
            saved->record.key = area->key;
        }
    }
    lm_mutex_unlock(&work->world->pager.mutex);
    return done;
}

// Lists the regions to write, and enters them in each terrain's `snapshot` for commits to find. This comes after all
// regions are listed, since their array may move until then.
static bool list_pending(save_job *work, loam_error *error)
{
    const loam_allocator *allocator = &work->world->desc.allocator;
    for (size_t i = 0; i < work->regions.count; i++) {
        saved_region *saved = &work->regions.items[i];
        if (saved->is_pending) {
            if (!ARRAY_ADD(allocator, &work->pending, saved, error) ||
                !lm_key_map_reserve(allocator, &saved->land->snapshot, 1, error)) {
                return false;
            }
            lm_key_map_add(saved->land->snapshot, saved);
        }
    }
    return true;
}

static bool list_assets(save_job *work, const placement *placed, bool is_in_use, loam_error *error)
{
    const char *names[MOST_TERRAIN_ASSETS];
    bool done = true;
    for (int32_t left = placed ? lm_assets_used(&placed->properties, names) : 0; done && left > 0; left--) {
        asset_name name = {.is_in_use = is_in_use};
        memcpy(name.text, names[left - 1], strlen(names[left - 1]));
        done = ARRAY_ADD(&work->world->desc.allocator, &work->assets, name, error);
    }
    return done;
}

// A removed terrain that could be restored still reads from its region files, so those are kept.
static bool keep_if_removed(save_job *work, const terrain *land, loam_error *error)
{
    if (!land || lm_draft_has(NULL, land)) {
        return true;
    }
    lm_mutex_lock(&work->world->pager.mutex);
    const key_map *map = land->regions;
    const bool done = ARRAY_RESERVE(&work->world->desc.allocator, &work->kept, map ? map->count : 0, error);
    const region *area = NULL;
    FOR_EACH_IN_MAP (area, done ? map : NULL) {
        work->kept.items[work->kept.count++] = area->record.name;
    }
    lm_mutex_unlock(&work->world->pager.mutex);
    return done && list_assets(work, land->placement, false, error) &&
           list_assets(work, land->baseline.properties, false, error);
}

static bool keep_for_changes(save_job *work, const terrain_change *change, loam_error *error)
{
    bool done = true;
    for (; done && change; change = change->next) {
        done = list_assets(work, change->before, false, error) &&
               (change->presence == PRESENCE_KEPT || keep_if_removed(work, change->land, error));
    }
    return done;
}

// Keeps the regions and assets that an undo, a redo or a delta could bring back into use.
static bool keep_restorable_files(save_job *work, loam_error *error)
{
    const loam_world *world = work->world;
    const undo_step *const lists[] = {world->history.done.oldest, world->history.undone.oldest};
    bool done = true;
    for (int32_t i = 0; i < 2; i++) {
        for (const undo_step *step = lists[i]; done && step; step = step->newer) {
            done = keep_for_changes(work, step->changes, error);
        }
    }
    for (const prediction *made = world->predictions.oldest; done && made; made = made->newer) {
        done = keep_for_changes(work, made->changes, error);
    }
    for (size_t i = 0; done && i < world->baseline.roster.count; i++) {
        done = keep_if_removed(work, world->baseline.roster.items[i].set_aside, error);
    }
    return done;
}

static bool describe_terrain(save_job *work, terrain *land, cJSON *terrains, loam_error *error)
{
    cJSON *entry = lm_terrain_describe(land);
    return ((lm_json_add(terrains, NULL, entry) && lm_identity_save(land, entry) &&
             cJSON_AddArrayToObject(entry, "index")) ||
            save_out_of_memory(error)) &&
           list_regions(work, land, error) && list_assets(work, land->placement, true, error) &&
           (!land->baseline.received.properties || list_assets(work, land->baseline.properties, false, error));
}

static bool plan_segments(save_job *work, uint64_t version, loam_error *error)
{
    const world_baseline *baseline = &work->world->baseline;
    bool done = true;
    for (size_t i = 0; done && i < baseline->segments.count; i++) {
        done = ARRAY_ADD(&work->world->desc.allocator, &work->segments, baseline->segments.items[i], error);
    }
    work->is_served = baseline->has_clients || work->segments.count > 0;
    const bool is_needed = work->is_served && baseline->is_set && version != baseline->version;
    return done &&
           (!is_needed || (lm_plan_segment(&work->segment, version, error) && lm_plan_changes(&work->segment, error)));
}

bool lm_save_take_snapshot(save_job *work, loam_error *error)
{
    loam_world *world = work->world;
    if (!begin_with_levels(work, error)) {
        return false;
    }
    const uint64_t version = version_of(lm_world_hashes(world, NULL, true));
    const uint32_t last_id = work->terrains.count > 0 ? work->terrains.items[work->terrains.count - 1]->id : 0;
    work->manifest = lm_manifest_create();
    cJSON *terrains = lm_json_add(work->manifest, "next_id", lm_json_number(MAX(world->next_id, last_id + 1)))
                          ? cJSON_AddArrayToObject(work->manifest, "terrains")
                          : NULL;
    bool done = (terrains && lm_ancestors_save(world, world->baseline.is_set && version != world->baseline.version,
                                               work->manifest)) ||
                save_out_of_memory(error);
    for (size_t i = 0; done && i < work->terrains.count; i++) {
        done = describe_terrain(work, work->terrains.items[i], terrains, error);
    }
    done =
        done && list_pending(work, error) && keep_restorable_files(work, error) && plan_segments(work, version, error);
    lm_world_end_writing(world);
    return done;
}
