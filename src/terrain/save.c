// Saving: new regions first, then the index, then world.json in one step, and only then the removal of what is old.
#include "base/error.h"
#include "base/jobs.h"
#include "base/json.h"
#include "base/memory.h"
#include "store/index_file.h"
#include "store/manifest.h"
#include "terrain/assets.h"
#include "terrain/description.h"
#include "terrain/draft.h"
#include "terrain/region_save.h"

typedef struct saving {
    loam_world *world;
    shared_folder *target;
    bool is_copy;
    bool has_our_regions;  ///< The target holds the world as it was last opened or saved.
    saved_region *regions; ///< In the order of their terrains.
    size_t count, capacity;
    int32_t *pending; ///< Those to be written.
    int32_t pending_count, first_pending;
    uint64_t *kept; ///< Names of the files that must stay.
    size_t kept_count, kept_capacity;
} saving;

static bool choose_target(saving *work, const char *path, loam_error *error)
{
    loam_world *world = work->world;
    work->target = lm_shared_folder_create(world, path, error);
    if (work->target && world->folder && lm_folder_is_at(&world->folder->folder, work->target->folder.path)) {
        lm_shared_folder_assign(world, &work->target, world->folder);
    }
    return work->target && lm_folder_claim(&work->target->folder, error);
}

// Saving over what another program has saved meanwhile would lose its work.
static bool check_for_other_writers(saving *work, loam_error *error)
{
    work->has_our_regions = work->target->is_being_made;
    if (work->target != work->world->folder || work->target->is_being_made) {
        return true;
    }
    uint64_t identity = 0;
    loam_error caught;
    cJSON *manifest = lm_manifest_read(&work->target->folder, &identity, &caught);
    cJSON_Delete(manifest);
    work->has_our_regions = manifest != NULL;
    if (!manifest) {
        return caught.code == LOAM_ERROR_MISSING || caught.code == LOAM_ERROR_DAMAGED || pass_error(error, &caught);
    }
    return identity == work->target->identity ||
           FAIL(error, LOAM_ERROR_BUSY, "another program has saved %s since it was opened; save to another path",
                work->target->folder.path);
}

static bool list_regions(saving *work, terrain *land, loam_error *error)
{
    const loam_allocator *allocator = &work->world->desc.allocator;
    const bool is_at_home = work->has_our_regions && land->folder == work->target;
    lm_mutex_lock(&work->world->pager.mutex);
    const key_map *map = land->regions;
    const size_t most = work->count + (map ? map->count : 0);
    size_t pending_capacity = work->capacity;
    int32_t *pending = lm_reserve(allocator, work->pending, &pending_capacity, most, sizeof *pending, error);
    work->pending = pending ? pending : work->pending;
    saved_region *regions =
        pending ? lm_reserve(allocator, work->regions, &work->capacity, most, sizeof *regions, error) : NULL;
    work->regions = regions ? regions : work->regions;
    const region *area = NULL;
    FOR_EACH_IN_MAP (area, map) {
        if (regions && (area->unsaved || area->record.present)) {
            if (area->unsaved || !is_at_home) {
                pending[work->pending_count++] = (int32_t)work->count;
            }
            regions[work->count] = (saved_region){.land = land, .record = area->record};
            regions[work->count++].record.key = area->key;
        }
    }
    lm_mutex_unlock(&work->world->pager.mutex);
    return regions != NULL;
}

static bool write_region(void *job, int32_t index, loam_error *error)
{
    const saving *work = job;
    return lm_region_write(&work->regions[work->pending[work->first_pending + index]], &work->target->folder, error);
}

static bool write_regions(saving *work, loam_error *error)
{
    const loam_world_desc *host = &work->world->desc;
    const terrain_list *list = work->world->terrains;
    for (int32_t i = 0; i < list->count; i++) {
        if (!lm_terrain_build_levels(list->items[i], error) || !list_regions(work, list->items[i], error)) {
            return false;
        }
    }
    // A copy is made in the background of other work, which may want it to stop soon.
    const int32_t batch = (work->is_copy ? 1 : 8) * host->threads;
    for (; work->first_pending < work->pending_count; work->first_pending += batch) {
        const int32_t count = MIN(batch, work->pending_count - work->first_pending);
        if (!lm_parallel_for(&host->jobs, count, write_region, work, error) ||
            !lm_progress(&host->progress, "saving", (double)(work->first_pending + count) / work->pending_count,
                         error)) {
            return false;
        }
    }
    return true;
}

static bool make_room_to_keep(saving *work, size_t more, loam_error *error)
{
    uint64_t *kept = lm_reserve(&work->world->desc.allocator, work->kept, &work->kept_capacity, work->kept_count + more,
                                sizeof *kept, error);
    work->kept = kept ? kept : work->kept;
    return kept != NULL;
}

static bool write_terrain(saving *work, const terrain *land, cJSON *terrains, size_t *next, loam_error *error)
{
    const loam_allocator *allocator = &work->world->desc.allocator;
    size_t end = *next;
    while (end < work->count && work->regions[end].land == land) {
        end++;
    }
    region_record *records = lm_allocate(allocator, end - *next, sizeof *records, error);
    cJSON *index = records && make_room_to_keep(work, 2 * (end - *next), error)
                       ? lm_terrain_describe(land, terrains, error)
                       : NULL;
    size_t count = 0;
    for (; index && *next < end; ++*next) {
        if (work->regions[*next].record.present) {
            records[count++] = work->regions[*next].record;
            work->kept[work->kept_count++] = work->regions[*next].record.name;
        }
    }
    const bool done =
        index && lm_index_write(&work->target->folder, records, count, index, work->kept, &work->kept_count, error);
    lm_release(allocator, records);
    return done;
}

static bool write_assets(saving *work, const terrain *land, loam_error *error)
{
    const placement *placed = land->placement;
    const char *names[MOST_TERRAIN_ASSETS];
    const int32_t count = lm_assets_used(&placed->properties, names);
    bool done = make_room_to_keep(work, (size_t)count, error);
    for (int32_t i = 0; done && i < count; i++) {
        work->kept[work->kept_count++] = lm_asset_hash(names[i]);
        done = lm_asset_save(work->world, names[i], &work->target->folder, work->has_our_regions, error);
    }
    return done;
}

// An undo may bring back an asset that the folder will no longer have. One that is lost already stays lost.
static bool hold_former_assets(saving *work, const terrain_change *change, loam_error *error)
{
    const placement *placements[] = {change->before,
                                     change->presence != PRESENCE_KEPT ? change->land->placement : NULL};
    for (int32_t i = 0; i < 2; i++) {
        const char *names[MOST_TERRAIN_ASSETS];
        for (int32_t left = placements[i] ? lm_assets_used(&placements[i]->properties, names) : 0; left > 0; left--) {
            loam_error caught;
            if (!lm_asset_hold(work->world, names[left - 1], &caught) && caught.code == LOAM_ERROR_MEMORY) {
                return pass_error(error, &caught);
            }
        }
    }
    return true;
}

// A removed terrain that an undo could bring back still reads from its files.
static bool keep_removed_terrains(saving *work, const step_stack *stack, loam_error *error)
{
    bool done = true;
    for (const undo_step *past = stack->oldest; done && past; past = past->newer) {
        for (const terrain_change *change = past->changes; done && change; change = change->next) {
            done = hold_former_assets(work, change, error);
            if (!done || lm_world_find(work->world, (loam_terrain){change->land->id}, NULL)) {
                continue;
            }
            lm_mutex_lock(&work->world->pager.mutex);
            const key_map *map = change->land->regions;
            done = make_room_to_keep(work, map ? map->count : 0, error);
            const region *area = NULL;
            FOR_EACH_IN_MAP (area, done ? map : NULL) {
                work->kept[work->kept_count++] = area->record.name;
            }
            lm_mutex_unlock(&work->world->pager.mutex);
        }
    }
    return done;
}

static bool write_manifest(saving *work, loam_error *error)
{
    loam_world *world = work->world;
    cJSON *manifest = lm_manifest_create();
    bool done = (lm_json_add(manifest, "next_id", lm_json_number(world->next_id)) &&
                 lm_json_add(manifest, "terrains", cJSON_CreateArray())) ||
                FAIL(error, LOAM_ERROR_MEMORY, "out of memory while writing world.json");
    const terrain_list *list = world->terrains;
    size_t next = 0;
    for (int32_t i = 0; done && i < list->count; i++) {
        done =
            write_assets(work, list->items[i], error) &&
            write_terrain(work, list->items[i], cJSON_GetObjectItemCaseSensitive(manifest, "terrains"), &next, error);
    }
    done = done && make_room_to_keep(work, 0, error) && keep_removed_terrains(work, &world->history.undo, error) &&
           keep_removed_terrains(work, &world->history.redo, error) &&
           lm_manifest_write(&work->target->folder, manifest, &work->target->identity, error);
    cJSON_Delete(manifest);
    return done;
}

static void settle(saving *work)
{
    loam_world *world = work->world;
    const terrain_list *list = world->terrains;
    lm_mutex_lock(&world->pager.mutex);
    for (size_t i = 0; i < work->count; i++) {
        lm_region_settle_locked(&work->regions[i]);
    }
    for (int32_t i = 0; i < list->count; i++) {
        lm_shared_folder_assign(world, &list->items[i]->folder, work->target);
    }
    world->pager.saves++;
    lm_mutex_unlock(&world->pager.mutex);

    if (world->folder && world->folder != work->target) {
        lm_folder_stop_writing(&world->folder->folder);
    }
    lm_mutex_lock(&world->pager.mutex);
    lm_shared_folder_assign(world, &world->folder, work->target);
    lm_mutex_unlock(&world->pager.mutex);
    work->target->folder.was_made = work->target->is_being_made = false;
    lm_folder_sweep(&work->target->folder, work->kept, work->kept_count);
}

static bool save(loam_world *world, const char *path, bool is_copy, loam_error *error)
{
    if (!lm_world_begin_writing(world, error)) {
        return false;
    }
    saving work = {.world = world, .is_copy = is_copy};
    const bool done = choose_target(&work, path, error) && check_for_other_writers(&work, error) &&
                      write_regions(&work, error) && write_manifest(&work, error);
    if (done && is_copy && work.target != world->folder) {
        lm_folder_sweep(&work.target->folder, work.kept, work.kept_count);
        lm_folder_stop_writing(&work.target->folder);
    } else if (done) {
        settle(&work);
    } else if (work.target) {
        lm_folder_abandon(&work.target->folder);
        lm_folder_stop_writing(&work.target->folder);
    }
    const loam_allocator *allocator = &world->desc.allocator;
    for (size_t i = 0; i < work.count; i++) {
        lm_release(allocator, work.regions[i].header);
    }
    lm_release(allocator, work.regions);
    lm_release(allocator, work.pending);
    lm_release(allocator, work.kept);
    lm_shared_folder_assign(world, &work.target, NULL);
    lm_world_end_writing(world);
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
