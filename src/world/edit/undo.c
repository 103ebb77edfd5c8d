// Undo and redo.
//
// A step may have later changes on top of it: another author's, or unrecorded ones. Undoing it is then a rebase. The
// step's chunks are followed through time twice, as they were and as they would have been without it. Each later tool
// runs again on the second version, so its result is what it would have been had the step never been made. The later
// steps are rewritten to match, which keeps their own undoing exact.
#include "base/error.h"
#include "base/maths/rect.h"
#include "world/baseline/versions.h"
#include "world/edit/reapply.h"

#include <loam/history.h>

/// New pages for a chunk of a later step, which it gets once the undo has been committed.
typedef struct rewrite {
    undo_step *step;
    chunk_change *change;
    page *before, *after;
} rewrite;

typedef struct rebase {
    draft *edit;
    const undo_step *newest; ///< Of the step, or the steps of the stroke, to take back.
    /// For each of their chunks, `before` is its version in the real past and `after` its version without them.
    draft timeline;
    loam_rect reach; ///< Of those chunks.
    ARRAY_OF(rewrite) rewrites;
} rebase;

static bool is_taken_back(const undo_step *newest, const undo_step *step)
{
    return step == newest || (newest->stroke && step->stroke == newest->stroke && !step->is_unrecorded);
}

static undo_step *first_of(undo_step *newest)
{
    undo_step *first = newest;
    for (undo_step *step = newest->older; step && first->continues_stroke; step = step->older) {
        first = is_taken_back(newest, step) ? step : first;
    }
    return first;
}

// Carries a chunk over changes that the history knows nothing of, such as a delta's, up to its real version `actual`.
static bool catch_up(const terrain *land, chunk_change *followed, page *actual, loam_error *error)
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

static bool skip_step(rebase *work, const undo_step *step, loam_error *error)
{
    loam_world *world = work->edit->world;
    for (const terrain_change *changes = step->changes; changes; changes = changes->next) {
        const chunk_change *change = NULL;
        FOR_EACH_IN_MAP (change, changes->chunks) {
            chunk_change *followed =
                lm_changes_chunk(&work->timeline.changes, changes->land, change->key, change->before, error);
            if (!followed || !catch_up(changes->land, followed, change->before, error)) {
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

// Brings the chunks under a later step up to its start, and runs its tools on their versions without the undone step.
// Tools that cannot run there leave `replay` empty.
static bool replay_step(rebase *work, const undo_step *step, draft *replay, loam_error *error)
{
    for (const terrain_change *changes = work->timeline.changes; changes; changes = changes->next) {
        chunk_change *followed = NULL;
        FOR_EACH_IN_MAP (followed, changes->chunks) {
            const chunk_change *change = change_in(step, changes->land, followed->key);
            if ((change && !catch_up(changes->land, followed, change->before, error)) ||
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

static bool rebase_chunk(rebase *work, undo_step *step, terrain *land, chunk_change *followed, page *replayed,
                         loam_error *error)
{
    loam_world *world = land->world;
    const chunk_change *known = change_in(step, land, followed->key);
    page *real = known ? known->after : followed->before;
    // Only the samples that the undone step had a part in are taken from the tools' second run. The others saw the same
    // ground the first time, and this way the chunk still fits the neighbours that are not followed.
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

// A chunk that comes out as it once was gets that very page back, so that fill is fill again.
static void prefer_former_pages(draft *edit, const terrain_change *former, bool are_before)
{
    for (; former; former = former->next) {
        const terrain_change *drafted = lm_draft_find(edit, former->land);
        const chunk_change *change = NULL;
        FOR_EACH_IN_MAP (change, drafted ? former->chunks : NULL) {
            chunk_change *result = key_map_find(drafted->chunks, change->key);
            const chunk_record *record = key_map_find(former->land->baseline.chunks, change->key);
            page *wanted = are_before ? change->before : change->after;
            if (result && result->after->hash != wanted->hash && record) {
                wanted = record->base;
            }
            if (result && result->after->hash == wanted->hash) {
                lm_page_assign(edit->world, &result->after, wanted);
            }
        }
    }
}

static bool is_described_later(const undo_step *step, const terrain *land)
{
    for (const undo_step *later = step->newer; later && !land->parent_id; later = later->newer) {
        const terrain_change *change = lm_changes_find(later->changes, land);
        if (change && (change->after || change->biomes_after) && !(step->stroke && later->stroke == step->stroke)) {
            return true;
        }
    }
    return false;
}

// A terrain that the step added stays where others have changed it since.
static bool remove_additions(draft *edit, const undo_step *step, loam_error *error)
{
    for (const terrain_change *change = step->changes; change; change = change->next) {
        terrain *land = change->land;
        if (change->presence != PRESENCE_ADDED || !lm_draft_has(edit, land)) {
            continue;
        }
        const terrain *caves = land->parent_id ? NULL : lm_child_of(edit, land);
        const bool has_others_caves =
            caves && !lm_changes_find(step->changes, caves) && lm_draft_version(edit, caves) != 0;
        if (lm_draft_version(edit, land) != change->version || has_others_caves || is_described_later(step, land)) {
            if (!land->parent_id) {
                lm_log(&edit->world->desc.log, LOAM_LOG_NOTE, "undo leaves terrain %u, which has been edited since",
                       land->id);
            }
        } else if (!lm_draft_set_presence(edit, land, false, error)) {
            return false;
        }
    }
    return true;
}

typedef struct succession {
    const terrain *removed;
    terrain *successor;
} succession;

static bool is_no_successor(void *context, terrain *land)
{
    succession *found = context;
    const terrain_identity wanted = found->removed->baseline.identity, own = land->baseline.identity;
    if (land != found->removed && !land->parent_id && own.lineage == wanted.lineage &&
        own.first_id == wanted.first_id) {
        found->successor = land;
    }
    return !found->successor;
}

// The terrain that a resize has put in this one's place, or NULL.
static terrain *successor_of(const draft *edit, const terrain *removed)
{
    succession found = {.removed = removed};
    if (!removed->parent_id && !lm_draft_has(edit, removed)) {
        lm_visit_terrains(edit->world, edit, is_no_successor, &found);
    }
    return found.successor;
}

// The successor that must get a terrain's changes too, since it was resized after they were made. Usually NULL.
static terrain *heir_to(const draft *edit, terrain_change *all, const terrain *land)
{
    terrain *successor = successor_of(edit, land);
    return successor && !lm_changes_find(all, successor) ? successor : NULL;
}

static bool reapply_chunks(draft *edit, terrain_change *all, replay_direction way, loam_error *error)
{
    bool done = true;
    for (const terrain_change *changes = all; done && changes; changes = changes->next) {
        terrain *heir = heir_to(edit, all, changes->land);
        done = lm_reapply_chunks(edit, changes, way, MERGE_YIELD, error) &&
               (!heir || heir->kind->reapply_to_successor(edit, heir, changes, way, error));
    }
    return done;
}

static bool reverse_presence(draft *edit, const undo_step *step, loam_error *error)
{
    bool done = lm_draft_settle(edit, error) && remove_additions(edit, step, error);
    // A resize that cannot be taken back must not bring back the terrain that it replaced.
    for (const terrain_change *change = step->changes; done && change; change = change->next) {
        done = change->presence != PRESENCE_REMOVED || successor_of(edit, change->land) ||
               lm_reapply_presence(edit, change, BACKWARDS, error);
    }
    return done;
}

typedef struct keeping {
    loam_properties *result;
    const loam_properties *current;
} keeping;

static bool keep_field(void *context, const loam_field *field, const char *key, size_t offset)
{
    (void)key;
    const keeping *work = context;
    lm_field_copy(field, offset, work->result, work->current);
    return true;
}

// A property that a later step has set stays, even where it has come back to the value that this step gave it.
static bool reverse_description(draft *edit, const terrain_change *change, const undo_step *later, loam_error *error)
{
    const loam_properties current = *lm_draft_properties(edit, change->land);
    if (!lm_reapply_description(edit, change, BACKWARDS, error)) {
        return false;
    }
    loam_properties result = *lm_draft_properties(edit, change->land);
    for (; later && change->after; later = later->newer) {
        const terrain_change *since = lm_changes_find(later->changes, change->land);
        if (since && since->after) {
            lm_fields_visit_changes(loam_properties_fields(), &since->before->properties, &since->after->properties,
                                    keep_field, &(keeping){&result, &current});
        }
    }
    return !change->after || lm_draft_set_properties(edit, change->land, &result, error);
}

static bool reverse_descriptions(draft *edit, const undo_step *step, const undo_step *later, loam_error *error)
{
    bool done = true;
    for (const terrain_change *change = step->changes; done && change; change = change->next) {
        terrain_change inherited = *change;
        inherited.land = heir_to(edit, step->changes, change->land);
        done = reverse_description(edit, change, later, error) &&
               (!inherited.land || reverse_description(edit, &inherited, later, error));
    }
    return done;
}

static bool draft_undo(rebase *work, undo_step *first, loam_error *error)
{
    draft *edit = work->edit;
    bool done = true;
    for (undo_step *step = first; done && step; step = step->newer) {
        done = is_taken_back(work->newest, step)
                   ? skip_step(work, step, error)
                   : !rect_meets(&step->reach, &work->reach) || rebase_step(work, step, error);
    }
    // From the real version to the one without the step is forwards.
    done = done && reapply_chunks(edit, work->timeline.changes, FORWARDS, error);
    for (const undo_step *step = work->newest; done && step != first->older; step = step->older) {
        done = !is_taken_back(work->newest, step) ||
               (reverse_descriptions(edit, step, work->newest->newer, error) && reverse_presence(edit, step, error));
    }
    done = done && lm_draft_settle(edit, error);
    prefer_former_pages(edit, done ? work->timeline.changes : NULL, false);
    return done;
}

// Caves also change where only their roofs do.
static bool changes_samples(const terrain_change *changes)
{
    const chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, changes->chunks) {
        if (change->part.planes) {
            return true;
        }
    }
    return false;
}

// What a later step would restore must no longer be what the undone one set. Caves that stay go with their next step.
static void hand_over(const terrain_change *undone, undo_step *later)
{
    bool needs_owner =
        undone->presence == PRESENCE_ADDED && undone->land->parent_id && lm_draft_has(NULL, undone->land);
    for (; later && (undone->after || needs_owner); later = later->newer) {
        terrain_change *change = lm_changes_find(later->changes, undone->land);
        if (change && change->after && undone->after) {
            // Its own change is carried over to its new start, so that it still changes the same properties.
            loam_properties start = change->before->properties;
            lm_properties_retrace(&start, &undone->after->properties, &undone->before->properties);
            loam_properties end = start;
            lm_fields_merge(loam_properties_fields(), &end, &change->before->properties, &change->after->properties);
            change->before->properties = start;
            change->after->properties = end;
        }
        if (change && needs_owner && change->presence == PRESENCE_KEPT && changes_samples(change)) {
            change->presence = PRESENCE_ADDED;
            change->version = undone->version;
            needs_owner = false;
        }
    }
}

// A later resize can still be undone, though its new terrain has now lost the undone step too.
static void follow_resizes(const draft *edit, undo_step *later)
{
    for (; later; later = later->newer) {
        for (terrain_change *change = later->changes; change; change = change->next) {
            const terrain_change *undone = lm_draft_find(edit, change->land);
            if (undone && change->presence == PRESENCE_ADDED && !change->land->parent_id) {
                change->version += change->land->baseline.version - undone->version;
            }
        }
    }
}

// Moves the steps that have been taken back to the other list, as one.
static void settle_undo(rebase *work, undo_step *first, undo_step *reverse)
{
    loam_world *world = work->edit->world;
    history *past = &world->history;
    for (size_t i = 0; i < work->rewrites.count; i++) {
        const rewrite *made = &work->rewrites.items[i];
        lm_page_assign(world, &made->change->before, made->before);
        lm_page_assign(world, &made->change->after, made->after);
        if (i + 1 == work->rewrites.count || made[1].step != made->step) {
            lm_history_measure(world, made->step);
        }
    }
    follow_resizes(work->edit, work->newest->newer);
    const undo_step newest = *work->newest;
    for (undo_step *step = first, *newer = NULL; step; step = newer) {
        newer = step->newer;
        if (step == work->newest || (newest.stroke && is_taken_back(&newest, step))) {
            for (const terrain_change *change = step->changes; change; change = change->next) {
                hand_over(change, newer);
            }
            lm_script_append(&world->desc.allocator, &work->edit->script, &step->script);
            lm_history_drop(world, &past->done, step);
        }
    }
    lm_history_push(&past->undone, reverse, work->edit);
}

static bool undo(draft *edit, undo_step *newest, undo_step *reverse, loam_error *error)
{
    loam_world *world = edit->world;
    undo_step *first = first_of(newest);
    rebase work = {.edit = edit, .newest = newest, .timeline.world = world, .reach = EMPTY_RECT};
    const bool done = draft_undo(&work, first, error) && lm_draft_commit(edit, error);
    if (done) {
        settle_undo(&work, first, reverse);
    }
    for (size_t i = 0; i < work.rewrites.count; i++) {
        lm_page_release(world, work.rewrites.items[i].before);
        lm_page_release(world, work.rewrites.items[i].after);
    }
    lm_release(&world->desc.allocator, work.rewrites.items);
    lm_draft_clear(&work.timeline);
    return done;
}

static bool redo(draft *edit, undo_step *undone, undo_step *again, loam_error *error)
{
    history *past = &edit->world->history;
    const bool done = reapply_chunks(edit, undone->changes, BACKWARDS, error) &&
                      reverse_descriptions(edit, undone, NULL, error) && reverse_presence(edit, undone, error) &&
                      lm_draft_settle(edit, error);
    prefer_former_pages(edit, done ? undone->changes : NULL, true);
    if (!done || !lm_draft_commit(edit, error)) {
        return false;
    }
    edit->script = undone->script;
    undone->script = (edit_script){0};
    lm_history_drop(edit->world, &past->undone, undone);
    lm_history_push(&past->done, again, edit);
    return true;
}

static bool travel(loam_world *world, replay_direction way, loam_error *error)
{
    draft edit;
    if (!lm_draft_begin(&edit, world, error)) {
        return false;
    }
    edit.cause = CAUSE_UNDO;
    const history *past = &world->history;
    undo_step *step = way == BACKWARDS ? past->done.newest : past->undone.newest;
    while (step && (step->author != past->author || step->is_unrecorded)) {
        step = step->older;
    }
    undo_step *opposite = step ? lm_allocate(&world->desc.allocator, 1, sizeof *opposite, error) : NULL;
    const bool done = !step || (opposite && (way == BACKWARDS ? undo : redo)(&edit, step, opposite, error));
    if (!done) {
        lm_release(&world->desc.allocator, opposite);
    }
    lm_draft_clear(&edit);
    lm_world_end_writing(world);
    return done;
}

bool loam_undo(loam_world *world, loam_error *error)
{
    return travel(world, BACKWARDS, error);
}

bool loam_redo(loam_world *world, loam_error *error)
{
    return travel(world, FORWARDS, error);
}
