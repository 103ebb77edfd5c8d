#include "world/undo/rebase.h"

#include "base/error.h"
#include "base/maths/rect.h"
#include "world/edit/chunk_merge.h"

#include <assert.h>

// Brings a followed chunk up to its real version `actual`, across changes that are not in the history, such as a
// delta's. Where those changes and the undone step meet, heights add up, and in any other channel `actual` stays.
static bool merge_outside_changes(const terrain *land, chunk_change *followed, page *actual, loam_error *error)
{
    if (followed->before == actual) {
        return true;
    }
    const page_merge merge = {
        .current = actual, .from = followed->before, .to = followed->after, .policy = MERGE_YIELD};
    page *merged = lm_page_merge(land, followed->key, merge, error);
    if (merged) {
        lm_page_assign(land->world, &followed->before, actual);
        lm_page_release(land->world, followed->after);
        followed->after = merged;
    }
    return merged != NULL;
}

// Passes a step that is being undone: the real version of each chunk advances, and the other version does not.
static bool skip_step(rebase *work, const undo_step *step, loam_error *error)
{
    loam_world *world = work->edit->world;
    for (const terrain_change *changes = step->changes; changes; changes = changes->next) {
        const chunk_change *change = NULL;
        FOR_EACH_IN_MAP (change, changes->chunks) {
            chunk_change *followed =
                lm_changes_chunk(&work->timeline.changes, changes->land, change->key, change->before, error);
            if (!followed || !merge_outside_changes(changes->land, followed, change->before, error)) {
                return false;
            }
            lm_page_assign(world, &followed->before, change->after);
            work->reach = rect_union(work->reach, chunk_rect(&changes->land->grid, change->key));
        }
    }
    return true;
}

static const chunk_change *change_in(const undo_step *step, const terrain *land, loam_chunk_key key)
{
    const terrain_change *changes = lm_changes_find(step->changes, land);
    return changes ? key_map_find(changes->chunks, key) : NULL;
}

static bool reaches(const undo_step *step, const terrain *land, loam_chunk_key key)
{
    const loam_rect covered = chunk_rect(&land->grid, key);
    return rect_meets(&step->reach, &covered);
}

// Brings the followed chunks up to the start of a later step, and runs that step's tools in `replay`, on the versions
// without the undone step. If the tools cannot run there, `replay` is left empty, which is no failure.
static bool replay_step(rebase *work, const undo_step *step, draft *replay, loam_error *error)
{
    for (const terrain_change *changes = work->timeline.changes; changes; changes = changes->next) {
        chunk_change *followed = NULL;
        FOR_EACH_IN_MAP (followed, changes->chunks) {
            const chunk_change *change = change_in(step, changes->land, followed->key);
            if ((change && !merge_outside_changes(changes->land, followed, change->before, error)) ||
                (can_run(&step->script) && reaches(step, changes->land, followed->key) &&
                 !lm_draft_put(replay, changes->land, followed->key, followed->after, error))) {
                return false;
            }
        }
    }
    loam_error caught;
    if (!replay->changes || step->script.run(replay, &step->script, &work->reach, &caught)) {
        return true;
    }
    lm_draft_clear(replay);
    return caught.code == LOAM_ERROR_ARGUMENT || caught.code == LOAM_ERROR_TERRAIN || pass_error(error, &caught);
}

// Advances a followed chunk past a later step, and notes the step's new pages. `replayed` is the result of the step's
// tools in the replay, or NULL if they were not run.
static bool rebase_chunk(rebase *work, undo_step *step, terrain *land, chunk_change *followed, page *replayed,
                         loam_error *error)
{
    loam_world *world = land->world;
    assert(!is_undone_with(work->newest, step));
    const chunk_change *known = change_in(step, land, followed->key);
    page *real = known ? known->after : followed->before;
    // A replay supplies only the samples that the undone step affected. Every other sample keeps its real value, so
    // that the chunk's edges still match those of neighbouring chunks, which are not rebased. Without a replay, the
    // values that the later step wrote are copied.
    const page_merge merge = replayed ? (page_merge){real, followed->before, followed->after, replayed, MERGE_OVERWRITE}
                                      : (page_merge){followed->after, followed->before, real, NULL, MERGE_OVERWRITE};
    page *result = lm_page_merge(land, followed->key, merge, error);
    if (!result) {
        return false;
    }
    if (result->hash == followed->after->hash) {
        lm_page_assign(world, &result, followed->after);
    }
    bool done = true;
    if (known || result->hash != followed->after->hash) {
        chunk_change *change = lm_changes_chunk(&step->changes, land, followed->key, real, error);
        done = change && ARRAY_RESERVE(&world->desc.allocator, &work->rewrites, 1, error);
        if (done) {
            work->rewrites.items[work->rewrites.count++] =
                (rewrite){step, change, lm_page_retain(world, followed->after), lm_page_retain(world, result)};
            lm_page_assign(world, &followed->before, real);
            lm_page_assign(world, &followed->after, result);
        }
    }
    lm_page_release(world, result);
    return done;
}

static bool rebase_step(rebase *work, undo_step *step, loam_error *error)
{
    draft replay = {.world = work->edit->world, .cause = CAUSE_UNDO};
    bool done = replay_step(work, step, &replay, error);
    for (const terrain_change *changes = work->timeline.changes; done && changes; changes = changes->next) {
        const terrain_change *again = lm_draft_find(&replay, changes->land);
        chunk_change *followed = NULL;
        FOR_EACH_IN_MAP (followed, changes->chunks) {
            const chunk_change *replayed = again && reaches(step, changes->land, followed->key)
                                               ? key_map_find(again->chunks, followed->key)
                                               : NULL;
            done =
                done && (!(replayed || change_in(step, changes->land, followed->key)) ||
                         rebase_chunk(work, step, changes->land, followed, replayed ? replayed->after : NULL, error));
        }
    }
    lm_draft_clear(&replay);
    return done;
}

bool lm_rebase_steps(rebase *work, undo_step *first, loam_error *error)
{
    bool done = true;
    for (undo_step *step = first; done && step; step = step->newer) {
        done = is_undone_with(work->newest, step)
                   ? skip_step(work, step, error)
                   : !rect_meets(&step->reach, &work->reach) || rebase_step(work, step, error);
    }
    return done;
}

void lm_rebase_rewrite_steps(const rebase *work)
{
    loam_world *world = work->edit->world;
    for (size_t i = 0; i < work->rewrites.count; i++) {
        const rewrite *made = &work->rewrites.items[i];
        lm_page_assign(world, &made->change->before, made->before);
        lm_page_assign(world, &made->change->after, made->after);
        if (i + 1 == work->rewrites.count || made[1].step != made->step) {
            lm_history_measure(world, made->step);
        }
    }
}

void lm_rebase_free(rebase *work)
{
    loam_world *world = work->edit->world;
    for (size_t i = 0; i < work->rewrites.count; i++) {
        lm_page_release(world, work->rewrites.items[i].before);
        lm_page_release(world, work->rewrites.items[i].after);
    }
    lm_release(&world->desc.allocator, work->rewrites.items);
    lm_draft_clear(&work->timeline);
}
