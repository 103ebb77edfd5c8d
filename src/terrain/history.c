#include "base/error.h"
#include "base/fields.h"
#include "terrain/draft.h"

/// What a chunk counts for in the budget: about one of heights alone.
enum {
    CHUNK_COST = 20 << 10
};

static uint64_t cost_of(const terrain_change *changes)
{
    uint64_t bytes = sizeof(undo_step);
    for (; changes; changes = changes->next) {
        bytes += sizeof *changes + (changes->after ? 2 * sizeof(placement) : 0);
        bytes += changes->biomes_after ? (uint64_t)changes->biomes_after->count * BIOME_REGION_BYTES : 0;
        bytes += changes->chunks ? changes->chunks->count * CHUNK_COST : 0;
        bytes += changes->presence == PRESENCE_REMOVED ? changes->land->written_chunks * CHUNK_COST : 0;
    }
    return bytes;
}

static bool continues(const undo_step *later)
{
    return later && later->older && later->stroke != 0 && later->stroke == later->older->stroke;
}

static void push(history *past, step_stack *stack, undo_step *added)
{
    added->bytes = cost_of(added->changes);
    added->older = stack->newest;
    added->newer = NULL;
    *(stack->newest ? &stack->newest->newer : &stack->oldest) = added;
    stack->newest = added;
    stack->count += !continues(added);
    past->bytes += added->bytes;
}

// Only the oldest or the newest step is ever dropped.
static void drop(loam_world *world, step_stack *stack, undo_step *dropped)
{
    stack->count -= !continues(dropped) && !continues(dropped->newer);
    if (dropped == stack->oldest) {
        stack->oldest = dropped->newer;
    } else {
        dropped->older->newer = dropped->newer;
    }
    if (dropped == stack->newest) {
        stack->newest = dropped->older;
    } else {
        dropped->newer->older = dropped->older;
    }
    world->history.bytes -= dropped->bytes;
    lm_changes_release(world, dropped->changes);
    lm_release(&world->desc.allocator, dropped);
}

static void drop_oldest(loam_world *world, step_stack *stack)
{
    for (bool more = true; more && stack->oldest;) {
        more = continues(stack->oldest->newer);
        drop(world, stack, stack->oldest);
    }
}

static void drop_all(loam_world *world, step_stack *stack)
{
    while (stack->oldest) {
        drop_oldest(world, stack);
    }
}

static bool is_ground_only(const terrain_change *changes)
{
    return !changes->next && !changes->after && !changes->biomes_after && changes->presence == PRESENCE_KEPT &&
           changes->chunks;
}

// Folds a stroke's next dab into the step before it, so that the stroke keeps two versions of a chunk and not one a
// dab. It cannot where an unrecorded change came between them, since that must stay out of the step.
static bool absorb(loam_world *world, undo_step *last, undo_step *dab)
{
    terrain_change *into = last->changes;
    terrain_change *from = dab->changes;
    if (!is_ground_only(into) || !is_ground_only(from) || into->land != from->land) {
        return false;
    }
    chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, from->chunks) {
        const chunk_change *earlier = key_map_find(into->chunks, change->key);
        if (earlier && earlier->after != change->before) {
            return false;
        }
    }
    if (!lm_key_map_reserve(&world->desc.allocator, &into->chunks, from->chunks->count, NULL)) {
        return false;
    }
    for (size_t place = 0; (change = key_map_next(from->chunks, &place));) {
        chunk_change *earlier = key_map_find(into->chunks, change->key);
        if (earlier) {
            earlier->after = change->after;
            change->after = change->before;
        } else {
            lm_key_map_add(into->chunks, change);
            from->chunks->places[place - 1] = NULL;
        }
    }
    world->history.bytes -= last->bytes;
    last->bytes = cost_of(into);
    world->history.bytes += last->bytes;
    return true;
}

void lm_history_add(loam_world *world, undo_step *done, bool can_be_undone)
{
    history *past = &world->history;
    drop_all(world, &past->redo);
    push(past, &past->undo, done);
    if (!can_be_undone || past->is_paused || world->desc.history_budget == 0 ||
        (continues(done) && absorb(world, done->older, done))) {
        drop(world, &past->undo, done);
    }
    while (past->bytes > world->desc.history_budget && past->undo.count > 1) {
        drop_oldest(world, &past->undo);
    }
}

void lm_history_clear(loam_world *world)
{
    drop_all(world, &world->history.undo);
    drop_all(world, &world->history.redo);
}

static page *merged_page(reader *scope, const terrain *land, const chunk_change *change, page *current,
                         loam_error *error)
{
    const chunk *now = page_chunk(scope, land, change->key, current, error);
    const chunk *from = now ? page_chunk(scope, land, change->key, change->after, error) : NULL;
    const chunk *to = from ? page_chunk(scope, land, change->key, change->before, error) : NULL;
    chunk *merged = to ? land->kind->merge(terrain_site(land, change->key), now, from, to, error) : NULL;
    scope->has_loaded = true;
    return lm_page_create(scope->world, land->kind, merged, false, error);
}

static bool reverse_chunk(draft *edit, terrain *land, const chunk_change *change, loam_error *error)
{
    reader scope = reader_begin(edit->world);
    page *current = lm_draft_page(&scope, edit, land, change->key, error);
    page *restored = NULL;
    if (current && current->hash == change->after->hash) {
        restored = lm_page_retain(edit->world, change->before);
    } else if (current) {
        restored = merged_page(&scope, land, change, current, error);
    }
    reader_end(&scope);
    const bool done = restored && lm_draft_put(edit, land, change->key, restored, error);
    lm_page_release(edit->world, restored);
    return done;
}

static bool reverse_terrain(draft *edit, const terrain_change *changes, loam_error *error)
{
    terrain *land = changes->land;
    const chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, changes->chunks) {
        if (!reverse_chunk(edit, land, change, error)) {
            return false;
        }
    }
    if (changes->after) {
        loam_properties properties = *lm_draft_properties(edit, land);
        lm_fields_merge(loam_properties_fields(), &properties, &changes->after->properties,
                        &changes->before->properties);
        if (!lm_draft_set_properties(edit, land, &properties, error)) {
            return false;
        }
    }
    if (changes->biomes_after && !lm_biomes_merge(edit, land, changes->biomes_after, changes->biomes_before, error)) {
        return false;
    }
    return changes->presence == PRESENCE_KEPT ||
           lm_draft_set_presence(edit, land, changes->presence == PRESENCE_REMOVED, error);
}

static bool reverse_newest(draft *edit, const step_stack *stack, loam_error *error)
{
    for (const undo_step *next = stack->newest; next; next = continues(next) ? next->older : NULL) {
        for (const terrain_change *changes = next->changes; changes; changes = changes->next) {
            if (!reverse_terrain(edit, changes, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool travel(loam_world *world, bool backwards, loam_error *error)
{
    draft edit;
    if (!lm_draft_begin(&edit, world, error)) {
        return false;
    }
    history *past = &world->history;
    step_stack *from = backwards ? &past->undo : &past->redo;
    if (!from->newest) {
        return lm_draft_end(&edit, true, error);
    }
    undo_step *reverse = lm_allocate(&world->desc.allocator, 1, sizeof *reverse, error);
    if (!reverse || !reverse_newest(&edit, from, error) || !lm_draft_commit(&edit, error)) {
        lm_release(&world->desc.allocator, reverse);
        return lm_draft_end(&edit, false, error);
    }
    for (bool more = true; more && from->newest;) {
        more = continues(from->newest);
        drop(world, from, from->newest);
    }
    *reverse = (undo_step){.changes = edit.changes};
    push(past, backwards ? &past->redo : &past->undo, reverse);
    edit.changes = NULL;
    return lm_draft_end(&edit, true, error);
}

bool loam_undo(loam_world *world, loam_error *error)
{
    return travel(world, true, error);
}

bool loam_redo(loam_world *world, loam_error *error)
{
    return travel(world, false, error);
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

void loam_history_clear(loam_world *world)
{
    if (lm_world_begin_writing(world, NULL)) {
        lm_history_clear(world);
        lm_world_end_writing(world);
    }
}

loam_history_info loam_history_get_info(loam_world *world)
{
    loam_history_info info = {0};
    if (lm_world_begin_writing(world, NULL)) {
        info.undo_steps = world->history.undo.count;
        info.redo_steps = world->history.redo.count;
        info.bytes = world->history.bytes;
        lm_world_end_writing(world);
    }
    return info;
}
