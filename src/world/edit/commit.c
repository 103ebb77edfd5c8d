#include "world/edit/commit.h"

#include "base/error.h"
#include "base/memory.h"
#include "world/baseline/recording.h"
#include "world/edit/commit_list.h"
#include "world/edit/draft.h"
#include "world/paging/replace_slot.h"
#include "world/paging/snapshot.h"
#include "world/writer.h"

#include <assert.h>

/// After a change to more chunks than this, the commit rebuilds the coarse levels itself, on all threads. If that were
/// left to the first reader, all the chunks would have to be in memory at once.
enum {
    LARGE_CHANGE = 512
};

// Where a chunk has changed. If either version has been evicted, the answer is not worth loading it for.
static chunk_part part_of(const terrain *land, const chunk_change *change)
{
    const chunk *before = change->before->chunk, *after = change->after->chunk;
    return before && after ? lm_chunk_difference(land->kind, terrain_site(land, change->key), before, after)
                           : WHOLE_CHUNK;
}

// Does all that can fail for one terrain. A replaced page lives on in the baseline or the undo history, so it is
// detached from its region file, which the next save may delete.
static bool prepare_terrain(terrain_change *changes, loam_error *error)
{
    terrain *land = changes->land;
    changes->version = land->baseline.version;
    chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, changes->chunks) {
        reader scope = reader_begin(land->world);
        const bool ready = lm_slot_prepare(&scope, land, change->key, error) &&
                           lm_snapshot_protect(&scope, land, change->key, error) &&
                           lm_page_detach(&scope, land, change->key, change->before, error);
        change->part = part_of(land, change);
        reader_end(&scope);
        if (!ready) {
            return false;
        }
    }
    if (changes->after) {
        changes->to_publish = lm_placement_create(&land->world->desc.allocator, &changes->after->properties, error);
    }
    return !changes->after || changes->to_publish;
}

// Publishes one terrain's changes. It cannot fail.
static void apply_terrain(terrain_change *changes, uint64_t revision)
{
    terrain *land = changes->land;
    loam_world *world = land->world;
    const chunk_change *change = NULL;
    if (changes->chunks && land->kind->log_changes) {
        land->kind->log_changes(land, changes->chunks, revision);
    }
    lm_mutex_lock(&world->pager.mutex);
    FOR_EACH_IN_MAP (change, changes->chunks) {
        lm_slot_replace(land, change->key, change->after, revision);
    }
    lm_mutex_unlock(&world->pager.mutex);
    if (changes->to_publish) {
        placement *former = atomic_exchange(&land->placement, changes->to_publish);
        lm_retire_block(world, &former->retiree);
        changes->to_publish = NULL;
    }
    if (changes->biomes_after) {
        biome_list *former = atomic_exchange(&land->biomes, changes->biomes_after);
        lm_biomes_assign(world, &former, changes->biomes_after);
        land->last_biome_id = MAX(land->last_biome_id, changes->last_biome_id);
    }
    land->revision = revision;
    assert(land->references > (changes->presence == PRESENCE_REMOVED));
    // This adds or drops the reference of the world's list. The change holds another, so the count cannot reach 0.
    land->references += (changes->presence == PRESENCE_ADDED) - (changes->presence == PRESENCE_REMOVED);
}

// Updates each parent's `child_id`, once the world's new list of terrains is published.
static void link_children(const draft *edit)
{
    for (const terrain_change *change = edit->changes; change; change = change->next) {
        terrain *land = change->land;
        terrain *parent = land->parent_id ? lm_world_find(edit->world, (loam_terrain){land->parent_id}, NULL) : NULL;
        if (parent && change->presence == PRESENCE_ADDED) {
            parent->child_id = land->id;
        } else if (parent && change->presence == PRESENCE_REMOVED && parent->child_id == land->id &&
                   !lm_terrain_list_find(edit->world->terrains, land->id)) {
            parent->child_id = 0;
        } else if (change->presence == PRESENCE_ADDED && !lm_terrain_list_find(edit->world->terrains, land->child_id)) {
            // A terrain may be restored without the child that it had when it was removed.
            land->child_id = 0;
        }
    }
}

bool lm_draft_run_hooks(draft *edit, loam_error *error)
{
    for (const terrain_kind *const *kind = edit->world->kinds; !edit->has_run_hooks && *kind; kind++) {
        if ((*kind)->before_commit && !(*kind)->before_commit(edit, error)) {
            return false;
        }
    }
    edit->has_run_hooks = true;
    return true;
}

bool lm_draft_commit(draft *edit, loam_error *error)
{
    loam_world *world = edit->world;
    assert(world->is_writing);
    if (edit->next_id > LAST_TERRAIN_ID + 1) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED, "this world has used up its ids for terrains");
    }
    if (!lm_draft_run_hooks(edit, error)) {
        return false;
    }
    for (terrain_change *change = edit->changes; change; change = change->next) {
        if (!prepare_terrain(change, error)) {
            return false;
        }
    }
    const uint64_t revision = world->revision + 1;
    terrain_list *list = NULL;
    prediction *predicted = NULL;
    if (!lm_baseline_prepare(edit, error) || !lm_prediction_prepare(edit, revision, &predicted, error) ||
        !lm_terrain_list_after(edit, &list, error)) {
        lm_predictions_release(world, predicted);
        return false;
    }
    for (terrain_change *change = edit->changes; change; change = change->next) {
        apply_terrain(change, revision);
    }
    if (list) {
        terrain_list *former = atomic_exchange(&world->terrains, list);
        lm_retire_block(world, &former->retiree);
        link_children(edit);
    }
    world->next_id = MAX(world->next_id, edit->next_id);
    world->predictions.terrains += edit->predicted_ids;
    lm_baseline_record(edit, revision);
    lm_prediction_add(world, predicted);
    // The revision is raised last, so that a reader who sees it also sees all of the commit.
    world->revision = revision;

    for (const terrain_change *change = edit->changes; change; change = change->next) {
        if (change->chunks && change->chunks->count > LARGE_CHANGE) {
            // A coarse chunk that fails to build stays stale, and its next reader tries again.
            lm_terrain_build_levels(change->land, NULL);
        }
    }
    return true;
}

bool lm_draft_begin(draft *edit, loam_world *world, loam_error *error)
{
    *edit = (draft){.world = world};
    if (!lm_world_begin_writing(world, error)) {
        return false;
    }
    edit->is_predicted = world->predictions.is_on;
    return true;
}

bool lm_draft_end(draft *edit, bool is_ready, loam_error *error)
{
    loam_world *world = edit->world;
    // A tool that changed nothing still goes to the history: if an earlier step under it is undone, the tool is run
    // again and may then have an effect.
    const bool counts = is_ready && (edit->changes || edit->script.run);
    undo_step *step = counts ? lm_allocate(&world->desc.allocator, 1, sizeof *step, error) : NULL;
    const bool committed = step && (!edit->changes || lm_draft_commit(edit, error));
    if (committed) {
        lm_history_add(step, edit);
    } else {
        lm_release(&world->desc.allocator, step);
    }
    lm_draft_clear(edit);
    lm_world_end_writing(world);
    return counts ? committed : is_ready;
}
