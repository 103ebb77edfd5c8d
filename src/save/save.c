// Saving: a snapshot is taken, and then written while edits go on. New regions come first, then the index, then
// world.json in one step, and only then the removal of what is old.
#include "base/error.h"
#include "base/jobs.h"
#include "base/text/json.h"
#include "delta/segments.h"
#include "save/sightings.h"
#include "store/index_file.h"
#include "store/manifest.h"
#include "world/baseline/versions.h"
#include "world/description.h"
#include "world/paging/snapshot.h"
#include "world/properties/assets.h"

#include <loam/assets.h>

enum {
    /// How often the coarse levels are built with no lock, before edits are made to wait for them.
    MOST_LEVEL_PASSES = 8
};

typedef struct asset_name {
    char text[LOAM_ASSET_NAME_SIZE];
    bool is_in_use; ///< Otherwise only an undo or a delta could bring it back.
} asset_name;

typedef struct saving {
    loam_world *world;
    shared_folder *target;
    sighting *seen;
    bool is_copy;
    bool has_our_regions; ///< The target holds the world as it was last opened or saved.

    // The snapshot.
    uint64_t revision;
    ARRAY_OF(terrain *) terrains;   ///< Each with a reference.
    ARRAY_OF(saved_region) regions; ///< In the order of their terrains.
    ARRAY_OF(asset_name) assets;
    cJSON *manifest;
    bool is_served; ///< The world has clients, so its segments are kept even while there are none.
    name_array segments;
    delta_plan segment; ///< From the base to the snapshot, in a world that has clients.

    ARRAY_OF(saved_region *) pending;
    size_t first_pending;
    name_array kept; ///< Of the files that must stay.
} saving;

static bool out_of_memory(loam_error *error)
{
    return FAIL(error, LOAM_ERROR_MEMORY, "out of memory while writing world.json");
}

static bool choose_target(saving *work, const char *path, loam_error *error)
{
    loam_world *world = work->world;
    work->target = lm_shared_folder_create(world, path, error);
    folder *home = world->folder ? &world->folder->folder : NULL;
    if (work->target && home && lm_folder_is_at(home, work->target->folder.path)) {
        if (lm_same_place(&world->desc, home->path, work->target->folder.path)) {
            lm_shared_folder_assign(world, &work->target, world->folder);
        } else {
            // The world's own folder has been renamed to this path.
            const sighting *former = lm_sighting_find(world, home->path);
            lm_folder_stop_writing(home);
            if (former && !lm_sighting_note(world, work->target->folder.path, former->identity, error)) {
                return false;
            }
        }
    }
    return work->target && lm_folder_claim(&work->target->folder, error);
}

// Saving over what another program has saved meanwhile would lose its work.
static bool check_for_other_writers(saving *work, loam_error *error)
{
    const folder *place = &work->target->folder;
    const sighting *seen = lm_sighting_find(work->world, place->path);
    uint64_t identity = 0;
    if (!lm_identity_at(place, &identity, error)) {
        return false;
    }
    if (seen && identity && identity != seen->identity) {
        return FAIL(error, LOAM_ERROR_BUSY, "another program has saved %s since %s; save to another path", place->path,
                    seen->identity ? "it was opened" : "this one found no world there");
    }
    work->has_our_regions = work->target->is_being_made ||
                            (work->target == work->world->folder && identity && identity == work->target->identity);
    work->seen = lm_sighting_note(work->world, place->path, identity, error);
    return work->seen != NULL;
}

static void release_terrains(saving *work)
{
    for (; work->terrains.count > 0; work->terrains.count--) {
        lm_terrain_release(work->terrains.items[work->terrains.count - 1]);
    }
}

static bool list_terrains(saving *work, loam_error *error)
{
    const terrain_list *list = work->world->terrains;
    release_terrains(work);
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

static bool build_levels(const saving *work, loam_error *error)
{
    bool done = true;
    for (size_t i = 0; done && i < work->terrains.count; i++) {
        done = lm_terrain_build_levels(work->terrains.items[i], error);
    }
    return done;
}

// Becomes the writer at a moment when no coarse chunk is out of date. On failure it is not the writer.
static bool begin_with_levels(saving *work, loam_error *error)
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

static bool list_regions(saving *work, terrain *land, loam_error *error)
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

// The regions no longer move, so commits can be shown the way to them.
static bool list_pending(saving *work, loam_error *error)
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

static bool list_assets(saving *work, const placement *placed, bool is_in_use, loam_error *error)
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

// A removed terrain that could come back still reads from its files.
static bool keep_if_removed(saving *work, const terrain *land, loam_error *error)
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

static bool keep_for_changes(saving *work, const terrain_change *change, loam_error *error)
{
    bool done = true;
    for (; done && change; change = change->next) {
        done = list_assets(work, change->before, false, error) &&
               (change->presence == PRESENCE_KEPT || keep_if_removed(work, change->land, error));
    }
    return done;
}

// Undo, redo and deltas may bring back what the world no longer has.
static bool keep_the_past(saving *work, loam_error *error)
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

static bool describe_terrain(saving *work, terrain *land, cJSON *terrains, loam_error *error)
{
    cJSON *entry = lm_terrain_describe(land);
    return ((lm_json_add(terrains, NULL, entry) && lm_identity_save(land, entry) &&
             cJSON_AddArrayToObject(entry, "index")) ||
            out_of_memory(error)) &&
           list_regions(work, land, error) && list_assets(work, land->placement, true, error) &&
           (!land->baseline.received.properties || list_assets(work, land->baseline.properties, false, error));
}

static bool plan_segments(saving *work, uint64_t version, loam_error *error)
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

static bool take_snapshot(saving *work, loam_error *error)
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
                out_of_memory(error);
    for (size_t i = 0; done && i < work->terrains.count; i++) {
        done = describe_terrain(work, work->terrains.items[i], terrains, error);
    }
    done = done && list_pending(work, error) && keep_the_past(work, error) && plan_segments(work, version, error);
    lm_world_end_writing(world);
    return done;
}

static bool write_region(void *job, int32_t index, loam_error *error)
{
    const saving *work = job;
    return lm_region_write(work->pending.items[work->first_pending + (size_t)index], &work->target->folder, error);
}

static bool write_regions(saving *work, loam_error *error)
{
    const loam_world_desc *host = &work->world->desc;
    const size_t total = work->pending.count;
    // A copy is made in the background of other work, which may want it to stop soon.
    const size_t batch = (work->is_copy ? 1u : 8u) * (size_t)host->threads;
    for (; work->first_pending < total; work->first_pending += batch) {
        const size_t count = MIN(batch, total - work->first_pending);
        if (!lm_parallel_for(&host->jobs, (int32_t)count, write_region, work, error) ||
            !lm_progress(&host->progress, "saving", (double)(work->first_pending + count) / (double)total, error)) {
            return false;
        }
    }
    return true;
}

static bool write_index(saving *work, const terrain *land, cJSON *index, size_t *next, loam_error *error)
{
    const loam_allocator *allocator = &work->world->desc.allocator;
    size_t end = *next, count = 0;
    while (end < work->regions.count && work->regions.items[end].land == land) {
        end++;
    }
    region_record *records = ARRAY_RESERVE(allocator, &work->kept, 2 * (end - *next), error)
                                 ? lm_allocate(allocator, end - *next, sizeof *records, error)
                                 : NULL;
    for (; records && *next < end; ++*next) {
        const region_record *record = &work->regions.items[*next].record;
        if (record->present) {
            records[count++] = *record;
            work->kept.items[work->kept.count++] = record->name;
        }
    }
    const bool done = records && lm_index_write(&work->target->folder, records, count, index, work->kept.items,
                                                &work->kept.count, error);
    lm_release(allocator, records);
    return done;
}

// One that the folder will no longer have is held in memory. If it is lost already, it stays lost.
static bool write_asset(saving *work, const asset_name *name, loam_error *error)
{
    loam_error caught;
    if (!name->is_in_use) {
        return lm_asset_hold(work->world, name->text, &caught) || caught.code != LOAM_ERROR_MEMORY ||
               pass_error(error, &caught);
    }
    return ARRAY_ADD(&work->world->desc.allocator, &work->kept, lm_asset_hash(name->text), error) &&
           lm_asset_save(work->world, name->text, &work->target->folder, work->has_our_regions, error);
}

static bool write_segments(saving *work, loam_error *error)
{
    const loam_allocator *allocator = &work->world->desc.allocator;
    const folder *place = &work->target->folder;
    byte_buffer file = {0};
    bool done = true;
    for (size_t i = 0; done && !work->has_our_regions && i < work->segments.count; i++) {
        const blob_name name = {work->segments.items[i], BLOB_SEGMENT};
        file.size = 0;
        done = lm_segment_read(work->world, name.hash, &file, error) &&
               lm_folder_write_blob(place, name, file.bytes, file.size, name.hash, error);
    }
    lm_release(allocator, file.bytes);
    done = done && lm_segment_save(&work->segment, place, &work->segments, error);
    for (size_t i = 0; done && i < work->segments.count; i++) {
        done = ARRAY_ADD(allocator, &work->kept, work->segments.items[i], error);
    }
    return done && (!work->is_served ||
                    lm_segments_save(work->segments.items, work->segments.count, work->revision, work->manifest) ||
                    out_of_memory(error));
}

static bool write_rest(saving *work, loam_error *error)
{
    bool done = ARRAY_RESERVE(&work->world->desc.allocator, &work->kept, 1, error);
    for (size_t i = 0; done && i < work->assets.count; i++) {
        done = write_asset(work, &work->assets.items[i], error);
    }
    size_t next = 0;
    const cJSON *entry = json_member(work->manifest, "terrains")->child;
    for (size_t i = 0; done && i < work->terrains.count; i++, entry = entry->next) {
        done =
            write_index(work, work->terrains.items[i], cJSON_GetObjectItemCaseSensitive(entry, "index"), &next, error);
    }
    return done && write_segments(work, error) &&
           lm_manifest_write(&work->target->folder, work->manifest, &work->seen->identity, error);
}

// The world reads from the target from now on.
static void settle(saving *work)
{
    loam_world *world = work->world;
    if (world->folder && world->folder != work->target) {
        lm_folder_stop_writing(&world->folder->folder);
    }
    lm_mutex_lock(&world->pager.mutex);
    for (size_t i = 0; i < work->regions.count; i++) {
        lm_region_settle_locked(&work->regions.items[i], work->revision);
    }
    for (size_t i = 0; i < work->terrains.count; i++) {
        lm_shared_folder_assign(world, &work->terrains.items[i]->folder, work->target);
    }
    lm_shared_folder_assign(world, &world->folder, work->target);
    world->pager.saves++;
    lm_mutex_unlock(&world->pager.mutex);
    work->target->identity = work->seen->identity;
    work->target->folder.was_made = work->target->is_being_made = false;
}

static void end_snapshot(saving *work, bool moves_home)
{
    loam_world *world = work->world;
    const loam_allocator *allocator = &world->desc.allocator;
    lm_mutex_lock(&world->writer);
    if (moves_home) {
        settle(work);
    }
    for (size_t i = 0; i < work->terrains.count; i++) {
        lm_release(allocator, work->terrains.items[i]->snapshot);
        work->terrains.items[i]->snapshot = NULL;
    }
    lm_mutex_unlock(&world->writer);
    for (size_t i = 0; i < work->regions.count; i++) {
        lm_saved_region_free(&work->regions.items[i]);
    }
    release_terrains(work);
    lm_plan_free(&work->segment);
    cJSON_Delete(work->manifest);
    void *const blocks[] = {work->terrains.items, work->regions.items, work->assets.items, work->segments.items,
                            work->pending.items};
    for (int32_t i = 0; i < COUNT_OF(blocks); i++) {
        lm_release(allocator, blocks[i]);
    }
}

static bool save(loam_world *world, const char *path, bool is_copy, loam_error *error)
{
    if (!lm_world_given(world, error)) {
        return false;
    }
    lm_mutex_lock(&world->saver);
    saving work = {.world = world, .is_copy = is_copy, .segment.world = world};
    const bool done = choose_target(&work, path, error) && check_for_other_writers(&work, error) &&
                      lm_folder_begin_saving(&work.target->folder, error) && take_snapshot(&work, error) &&
                      write_regions(&work, error) && write_rest(&work, error);
    const bool moves_home = done && (!is_copy || work.target == world->folder);
    end_snapshot(&work, moves_home);
    if (done) {
        lm_folder_sweep(&work.target->folder, work.kept.items, work.kept.count);
    } else if (work.target) {
        lm_folder_abandon(&work.target->folder);
    }
    if (work.target && (!moves_home || work.target->folder.archive)) {
        lm_folder_stop_writing(&work.target->folder);
    }
    lm_release(&world->desc.allocator, work.kept.items);
    lm_shared_folder_assign(world, &work.target, NULL);
    lm_mutex_unlock(&world->saver);
    lm_world_tidy(world);
    return done;
}

bool loam_world_save(loam_world *world, const char *path, loam_error *error)
{
    return save(world, path, false, error);
}

bool loam_world_save_copy(loam_world *world, const char *path, loam_error *error)
{
    return save(world, path, true, error);
}
