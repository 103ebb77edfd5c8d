// Undo and redo.
//
// An undo drafts the reverse of the author's last step, or of all steps of that stroke, and commits it. The committed
// changes become the redo step, and a redo reverses those in turn. Other changes may lie on top of the step, and they
// must survive: rebase.h sees to that for chunks, and reverse.h for properties and whole terrains. history.h keeps the
// steps.
#include "base/maths/rect.h"
#include "world/edit/commit.h"
#include "world/edit/reapply.h"
#include "world/undo/rebase.h"
#include "world/undo/reverse.h"
#include "world/writer.h"

#include <loam/history.h>

#include <assert.h>

// The oldest step of the stroke that `newest` belongs to, or `newest` itself.
static undo_step *first_undone_step(undo_step *newest)
{
    undo_step *first = newest;
    for (undo_step *step = newest->older; step && first->continues_stroke; step = step->older) {
        first = is_undone_with(newest, step) ? step : first;
    }
    return first;
}

// Where a drafted chunk equals its former version or the base's, this puts that very page in the draft. A chunk that
// was unwritten fill then becomes fill again, and is not saved. `are_before` selects which page of each change in
// `former` is the former version.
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

static bool draft_undo(rebase *work, undo_step *first, loam_error *error)
{
    draft *edit = work->edit;
    // In the timeline, the change from `before` to `after` is the undo, so it is applied forwards.
    bool done =
        lm_rebase_steps(work, first, error) && lm_reapply_all_chunks(edit, work->timeline.changes, FORWARDS, error);
    for (const undo_step *step = work->newest; done && step != first->older; step = step->older) {
        done =
            !is_undone_with(work->newest, step) ||
            (lm_reverse_descriptions(edit, step, work->newest->newer, error) && lm_reverse_presence(edit, step, error));
    }
    done = done && lm_draft_run_hooks(edit, error);
    prefer_former_pages(edit, done ? work->timeline.changes : NULL, false);
    return done;
}

// Whether any sample changed. A chunk of caves is also replaced when only its derived roof changes.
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

// Adjusts later steps so that undoing them cannot bring back what `undone` did. Their old property values become those
// from before `undone`. If `undone` added caves that had to stay, the next step that changes those caves now counts as
// having added them.
static void rewrite_later_steps(const terrain_change *undone, undo_step *later)
{
    bool needs_owner =
        undone->presence == PRESENCE_ADDED && undone->land->parent_id && lm_draft_has(NULL, undone->land);
    for (; later && (undone->after || needs_owner); later = later->newer) {
        terrain_change *change = lm_changes_find(later->changes, undone->land);
        if (change && change->after && undone->after) {
            // The later step's own change is applied to its new start, so that it still changes the same properties.
            loam_properties start = change->before->properties;
            lm_properties_apply_uncontested(&start, &undone->after->properties, &undone->before->properties);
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

// A resize can be undone only while its new terrain has the version that the step recorded. This undo has changed that
// terrain too, so the recorded version is moved by the same amount.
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

// After the commit, replaces the undone steps with one redo step, `reverse`. It cannot fail.
static void update_history(rebase *work, undo_step *first, undo_step *reverse)
{
    loam_world *world = work->edit->world;
    history *past = &world->history;
    lm_rebase_rewrite_steps(work);
    follow_resizes(work->edit, work->newest->newer);
    // A copy, since the loop frees the step.
    const undo_step newest = *work->newest;
    for (undo_step *step = first, *newer = NULL; step; step = newer) {
        newer = step->newer;
        if (step == work->newest || (newest.stroke && is_undone_with(&newest, step))) {
            for (const terrain_change *change = step->changes; change; change = change->next) {
                rewrite_later_steps(change, newer);
            }
            lm_script_append(&world->desc.allocator, &work->edit->script, &step->script);
            lm_history_drop(world, &past->done, step);
        }
    }
    lm_history_push(&past->undone, reverse, work->edit);
}

static bool undo(draft *edit, undo_step *newest, undo_step *reverse, loam_error *error)
{
    assert(!newest->is_unrecorded);
    loam_world *world = edit->world;
    undo_step *first = first_undone_step(newest);
    rebase work = {.edit = edit, .newest = newest, .timeline.world = world, .reach = EMPTY_RECT};
    const bool done = draft_undo(&work, first, error) && lm_draft_commit(edit, error);
    if (done) {
        update_history(&work, first, reverse);
    }
    lm_rebase_free(&work);
    return done;
}

static bool redo(draft *edit, undo_step *undone, undo_step *again, loam_error *error)
{
    history *past = &edit->world->history;
    const bool done = lm_reapply_all_chunks(edit, undone->changes, BACKWARDS, error) &&
                      lm_reverse_descriptions(edit, undone, NULL, error) && lm_reverse_presence(edit, undone, error) &&
                      lm_draft_run_hooks(edit, error);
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

static bool undo_or_redo(loam_world *world, replay_direction way, loam_error *error)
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
    // The step for the other list is allocated first, since nothing may fail after the commit.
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
    return undo_or_redo(world, BACKWARDS, error);
}

bool loam_redo(loam_world *world, loam_error *error)
{
    return undo_or_redo(world, FORWARDS, error);
}
