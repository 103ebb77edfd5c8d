// Saving a world: loam_world_save and loam_world_save_copy.
//
// 1. Claim the target folder, and check that no other program has saved there.
// 2. Take a snapshot, as the world's writer (take_snapshot.c).
// 3. Write the snapshot while edits go on (write_snapshot.c). Replacing world.json comes last and is atomic, so a crash
//    leaves either the old world or the new one.
// 4. Switch the world over to the new files, and delete those that are no longer needed.
#include "base/error.h"
#include "save/known_paths.h"
#include "save/save_job.h"
#include "store/folder_claim.h"
#include "store/folder_write.h"
#include "world/paging/snapshot.h"

static bool choose_target(save_job *work, const char *path, loam_error *error)
{
    loam_world *world = work->world;
    work->target = lm_shared_folder_create(world, path, error);
    folder *home = world->folder ? &world->folder->folder : NULL;
    if (work->target && home && lm_folder_is_at(home, work->target->folder.path)) {
        if (lm_same_place(&world->desc, home->path, work->target->folder.path)) {
            lm_shared_folder_assign(world, &work->target, world->folder);
        } else {
            // The world's own folder has been renamed to this path.
            const known_path *former = lm_known_path_find(world, home->path);
            lm_folder_stop_writing(home);
            if (former && !lm_known_path_set(world, work->target->folder.path, former->identity, error)) {
                return false;
            }
        }
    }
    return work->target && lm_folder_claim(&work->target->folder, error);
}

// Saving over what another program has saved meanwhile would lose its work.
static bool check_for_other_writers(save_job *work, loam_error *error)
{
    const folder *place = &work->target->folder;
    const known_path *seen = lm_known_path_find(work->world, place->path);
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
    work->seen = lm_known_path_set(work->world, place->path, identity, error);
    return work->seen != NULL;
}

// Makes the world read its chunks from the files that have just been saved.
static void switch_to_target(save_job *work)
{
    loam_world *world = work->world;
    if (world->folder && world->folder != work->target) {
        lm_folder_stop_writing(&world->folder->folder);
    }
    lm_mutex_lock(&world->pager.mutex);
    for (size_t i = 0; i < work->regions.count; i++) {
        lm_region_adopt_file_locked(&work->regions.items[i], work->revision);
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

// Frees the snapshot. With `moves_home`, the target first becomes the world's own folder.
static void end_snapshot(save_job *work, bool moves_home)
{
    loam_world *world = work->world;
    const loam_allocator *allocator = &world->desc.allocator;
    lm_mutex_lock(&world->writer);
    if (moves_home) {
        switch_to_target(work);
    }
    for (size_t i = 0; i < work->terrains.count; i++) {
        lm_release(allocator, work->terrains.items[i]->snapshot);
        work->terrains.items[i]->snapshot = NULL;
    }
    lm_mutex_unlock(&world->writer);
    for (size_t i = 0; i < work->regions.count; i++) {
        lm_saved_region_free(&work->regions.items[i]);
    }
    lm_save_release_terrains(work);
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
    save_job work = {.world = world, .is_copy = is_copy, .segment.world = world};
    const bool done = choose_target(&work, path, error) && check_for_other_writers(&work, error) &&
                      lm_folder_begin_saving(&work.target->folder, error) && lm_save_take_snapshot(&work, error) &&
                      lm_save_write_snapshot(&work, error);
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
    lm_world_reclaim(world);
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
