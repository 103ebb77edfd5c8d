#include "world/undo/history.h"

#include "base/maths/rect.h"
#include "world/edit/draft.h"
#include "world/writer.h"

#include <loam/history.h>

#include <assert.h>

/// The bytes that a chunk counts for in the budget: about the size of a chunk that holds only heights.
enum {
    CHUNK_COST = 20 << 10
};

void lm_history_measure(loam_world *world, undo_step *step)
{
    uint64_t bytes = sizeof *step + step->script.commands.size;
    step->reach = step->script.run ? step->script.reach : EMPTY_RECT;
    for (const terrain_change *changes = step->changes; changes; changes = changes->next) {
        bytes += sizeof *changes + (changes->after ? 2 * sizeof(placement) : 0);
        bytes += changes->biomes_after ? (uint64_t)changes->biomes_after->count * BIOME_REGION_BYTES : 0;
        bytes += changes->chunks ? changes->chunks->count * CHUNK_COST : 0;
        bytes += changes->presence == PRESENCE_REMOVED ? changes->land->written_chunks * CHUNK_COST : 0;
        const chunk_change *change = NULL;
        FOR_EACH_IN_MAP (change, changes->chunks) {
            step->reach = rect_union(step->reach, chunk_rect(&changes->land->grid, change->key));
        }
    }
    world->history.bytes += bytes - step->bytes;
    step->bytes = bytes;
}

static bool counts_for(const history *past, const undo_step *step)
{
    return step->author == past->author && !step->is_unrecorded && !step->continues_stroke;
}

static void link_step(loam_world *world, step_list *steps, undo_step *step)
{
    step->older = steps->newest;
    *(steps->newest ? &steps->newest->newer : &steps->oldest) = step;
    steps->newest = step;
    steps->count += steps->count >= 0 && counts_for(&world->history, step);
    steps->unrecorded += step->is_unrecorded;
}

static void fill_step(undo_step *step, draft *edit)
{
    *step = (undo_step){.changes = edit->changes,
                        .script = edit->script,
                        .author = edit->world->history.author,
                        .stroke = edit->stroke};
    edit->changes = NULL;
    edit->script = (edit_script){0};
    lm_history_measure(edit->world, step);
}

void lm_history_push(step_list *steps, undo_step *step, draft *edit)
{
    fill_step(step, edit);
    link_step(edit->world, steps, step);
}

static void free_step(loam_world *world, undo_step *step)
{
    assert(world->history.bytes >= step->bytes);
    world->history.bytes -= step->bytes;
    lm_changes_release(world, step->changes);
    lm_release(&world->desc.allocator, step->script.commands.bytes);
    lm_release(&world->desc.allocator, step);
}

void lm_history_drop(loam_world *world, step_list *steps, undo_step *step)
{
    assert(step->older ? step->older->newer == step : steps->oldest == step);
    assert(step->newer ? step->newer->older == step : steps->newest == step);
    *(step->older ? &step->older->newer : &steps->oldest) = step->newer;
    *(step->newer ? &step->newer->older : &steps->newest) = step->older;
    steps->count -= steps->count >= 0 && counts_for(&world->history, step);
    steps->unrecorded -= step->is_unrecorded;
    free_step(world, step);
}

void lm_script_append(const loam_allocator *allocator, edit_script *script, const edit_script *more)
{
    const size_t size = script->commands.size + more->commands.size;
    script->reach = script->run ? rect_union(script->reach, more->reach) : more->reach;
    script->is_too_long =
        script->is_too_long || !can_run(more) || size > LONGEST_SCRIPT ||
        !lm_buffer_append(allocator, &script->commands, more->commands.bytes, more->commands.size, NULL);
    script->run = more->run ? more->run : script->run;
    if (script->is_too_long) {
        lm_release(allocator, script->commands.bytes);
        script->commands = (byte_buffer){0};
    }
}

static bool is_ground_only(const terrain_change *changes)
{
    for (; changes; changes = changes->next) {
        if (changes->after || changes->biomes_after || changes->presence != PRESENCE_KEPT) {
            return false;
        }
    }
    return true;
}

// Gives the stroke's step an entry for each of the dab's chunks. Fails if memory runs out, or if another change to one
// of those chunks came between the two.
static bool prepare_stroke_merge(undo_step *last, const undo_step *dab)
{
    for (const terrain_change *from = dab->changes; from; from = from->next) {
        const chunk_change *change = NULL;
        FOR_EACH_IN_MAP (change, from->chunks) {
            const chunk_change *earlier =
                lm_changes_chunk(&last->changes, from->land, change->key, change->before, NULL);
            if (!earlier || earlier->after != change->before) {
                return false;
            }
        }
    }
    return true;
}

// Merges a dab into the last step of its stroke, so that a stroke keeps two versions of each chunk however many dabs it
// has. Returns false if the dab must be a step of its own.
static bool merge_into_stroke(loam_world *world, undo_step *last, const undo_step *dab)
{
    for (const undo_step *between = last->newer; between; between = between->newer) {
        if (rect_meets(&between->reach, &dab->reach)) {
            return false;
        }
    }
    const bool fits = is_ground_only(dab->changes) && last->script.commands.size < LONGEST_SCRIPT / 2 &&
                      prepare_stroke_merge(last, dab);
    if (!fits) {
        return false;
    }
    for (const terrain_change *from = dab->changes; from; from = from->next) {
        const terrain_change *into = lm_changes_find(last->changes, from->land);
        const chunk_change *change = NULL;
        FOR_EACH_IN_MAP (change, from->chunks) {
            lm_page_assign(world, &((chunk_change *)key_map_find(into->chunks, change->key))->after, change->after);
        }
    }
    lm_script_append(&world->desc.allocator, &last->script, &dab->script);
    lm_history_measure(world, last);
    return true;
}

static undo_step *last_of_stroke(const history *past, uint64_t stroke)
{
    undo_step *step = stroke ? past->done.newest : NULL;
    while (step && (step->stroke != stroke || step->is_unrecorded)) {
        step = step->older;
    }
    return step;
}

// Whether an unrecorded step overlaps a recorded one, whose undoing would have to preserve it. An author's tool that
// changed nothing does not count against that author's own steps.
static bool covers_a_step(const history *past, const undo_step *made)
{
    for (const undo_step *step = past->done.newest; step; step = step->older) {
        if (!step->is_unrecorded && (past->is_paused || step->author != made->author) &&
            rect_meets(&step->reach, &made->reach)) {
            return true;
        }
    }
    return false;
}

static void drop_redo_steps(loam_world *world, bool of_all_authors)
{
    history *past = &world->history;
    for (undo_step *step = past->undone.newest, *older = NULL; step; step = older) {
        older = step->older;
        if (of_all_authors || step->author == past->author) {
            lm_history_drop(world, &past->undone, step);
        }
    }
}

// Drops the oldest step, with the rest of its stroke. Returns false if that would include the newest step.
static bool drop_oldest_step(loam_world *world)
{
    step_list *done = &world->history.done;
    const undo_step *oldest = done->oldest;
    if (!oldest || oldest == done->newest || (oldest->stroke && oldest->stroke == done->newest->stroke)) {
        return false;
    }
    const uint64_t stroke = oldest->stroke;
    lm_history_drop(world, done, done->oldest);
    for (undo_step *step = stroke ? done->oldest : NULL, *newer = NULL; step; step = newer) {
        newer = step->newer;
        if (step->stroke == stroke) {
            lm_history_drop(world, done, step);
        }
    }
    return true;
}

// Drops steps until the history fits its budget: first unrecorded steps, then the oldest, and last the redo steps.
// Without an unrecorded step, undo sees only its effect on the ground, and merges with that. An unrecorded step with no
// older step under it is always dropped.
static void keep_to_budget(loam_world *world)
{
    history *past = &world->history;
    const uint64_t budget = world->desc.history_budget;
    for (undo_step *step = past->done.oldest, *newer = NULL; step && past->done.unrecorded > 0; step = newer) {
        newer = step->newer;
        if (step->is_unrecorded && (past->bytes > budget || !step->older)) {
            lm_history_drop(world, &past->done, step);
        } else if (past->bytes <= budget) {
            break;
        }
    }
    while (past->bytes > budget && drop_oldest_step(world)) {
    }
    if (past->bytes > budget) {
        drop_redo_steps(world, true);
    }
}

void lm_history_add(undo_step *step, draft *edit)
{
    loam_world *world = edit->world;
    history *past = &world->history;
    const bool has_changes = edit->changes != NULL;
    fill_step(step, edit);
    if (has_changes) {
        drop_redo_steps(world, false);
    }
    undo_step *last = past->is_paused ? NULL : last_of_stroke(past, step->stroke);
    if (last) {
        step->author = last->author;
        step->continues_stroke = true;
    }
    step->is_unrecorded = past->is_paused || (!has_changes && !last);
    if (world->desc.history_budget == 0 || (last && merge_into_stroke(world, last, step)) ||
        (step->is_unrecorded && !covers_a_step(past, step))) {
        free_step(world, step);
    } else {
        link_step(world, &past->done, step);
    }
    keep_to_budget(world);
}

void lm_history_clear(loam_world *world)
{
    while (world->history.done.oldest) {
        lm_history_drop(world, &world->history.done, world->history.done.oldest);
    }
    drop_redo_steps(world, true);
}

bool loam_history_set_recording(loam_world *world, bool recording)
{
    if (!lm_world_begin_writing(world, NULL)) {
        return false;
    }
    const bool was_recording = !world->history.is_paused;
    world->history.is_paused = !recording;
    lm_world_end_writing(world);
    return was_recording;
}

uint32_t loam_history_set_author(loam_world *world, uint32_t author)
{
    if (!lm_world_begin_writing(world, NULL)) {
        return 0;
    }
    history *past = &world->history;
    const uint32_t former = past->author;
    if (author != former) {
        past->author = author;
        past->done.count = past->undone.count = -1;
    }
    lm_world_end_writing(world);
    return former;
}

void loam_history_clear(loam_world *world)
{
    if (lm_world_begin_writing(world, NULL)) {
        lm_history_clear(world);
        lm_world_end_writing(world);
    }
}

static int32_t count_steps(const history *past, step_list *steps)
{
    if (steps->count < 0) {
        steps->count = 0;
        for (const undo_step *step = steps->oldest; step; step = step->newer) {
            steps->count += counts_for(past, step);
        }
    }
    return steps->count;
}

loam_history_info loam_history_get_info(loam_world *world)
{
    loam_history_info info = {0};
    if (lm_world_begin_writing(world, NULL)) {
        history *past = &world->history;
        info = (loam_history_info){.undo_steps = count_steps(past, &past->done),
                                   .redo_steps = count_steps(past, &past->undone),
                                   .bytes = past->bytes};
        lm_world_end_writing(world);
    }
    return info;
}
