#include "terrain/draft.h"

#include "base/fields.h"
#include "terrain/assets.h"
#include "terrain/biome_changes.h"

bool lm_draft_begin(draft *edit, loam_world *world, loam_error *error)
{
    *edit = (draft){.world = world};
    if (!lm_world_begin_writing(world, error)) {
        return false;
    }
    edit->is_predicted = world->predictions.is_on;
    return true;
}

void lm_draft_clear(draft *edit)
{
    lm_changes_release(edit->world, edit->changes);
    lm_release(&edit->world->desc.allocator, edit->by_terrain);
    lm_release(&edit->world->desc.allocator, edit->script.commands.bytes);
    *edit = (draft){.world = edit->world};
}

bool lm_draft_end(draft *edit, bool is_ready, loam_error *error)
{
    loam_world *world = edit->world;
    // A tool that changed nothing is still of interest to the history, since it may cover someone else's step.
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

static loam_chunk_key key_of(const terrain *land)
{
    const uint64_t address = (uintptr_t)land;
    return (loam_chunk_key){.x = (int32_t)(uint32_t)address, .z = (int32_t)(address >> 32)};
}

terrain_change *lm_draft_find(const draft *edit, const terrain *land)
{
    if (!edit || !edit->changes) {
        return NULL;
    }
    return edit->changes->land == land ? edit->changes : key_map_find(edit->by_terrain, key_of(land));
}

static terrain_change *changes_to(draft *edit, terrain *land, loam_error *error)
{
    const loam_allocator *allocator = &edit->world->desc.allocator;
    terrain_change *change = lm_draft_find(edit, land);
    edit->is_mended = false;
    if (change || (edit->changes && !lm_key_map_reserve(allocator, &edit->by_terrain, 1, error))) {
        return change;
    }
    change = lm_allocate(allocator, 1, sizeof *change, error);
    if (change) {
        if (edit->changes) {
            lm_key_map_add(edit->by_terrain, edit->changes);
        }
        *change = (terrain_change){.key = key_of(land), .land = land, .next = edit->changes};
        land->references++;
        edit->changes = change;
    }
    return change;
}

page *lm_draft_page(reader *scope, const draft *edit, const terrain *land, loam_chunk_key key, loam_error *error)
{
    const terrain_change *changes = lm_draft_find(edit, land);
    const chunk_change *change = changes ? key_map_find(changes->chunks, key) : NULL;
    page *found = change ? change->after : ready_page(land, key);
    return found ? found : lm_terrain_page(scope, land, key, error);
}

const chunk *lm_draft_read(reader *scope, const draft *edit, const terrain *land, loam_chunk_key key, loam_error *error)
{
    page *held = lm_draft_page(scope, edit, land, key, error);
    return held ? page_chunk(scope, land, key, held, error) : NULL;
}

bool lm_list_drafted(const terrain *land, const draft *edit, key_list *keys, loam_error *error)
{
    const terrain_change *changes = lm_draft_find(edit, land);
    const chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, changes ? changes->chunks : NULL) {
        if (!lm_key_list_add(keys, change->key, error)) {
            return false;
        }
    }
    return true;
}

// Only the writer replaces a level 0 page that a slot holds, so that one cannot be released before it is retained.
static page *retain_current(terrain *land, loam_chunk_key key, loam_error *error)
{
    reader scope = reader_begin(land->world);
    page *current =
        lm_page_retain(land->world, lm_terrain_page(&scope, land, key, error) ? ready_page(land, key) : NULL);
    reader_end(&scope);
    return current;
}

chunk_change *lm_draft_chunk(draft *edit, terrain *land, loam_chunk_key key, loam_error *error)
{
    terrain_change *changes = changes_to(edit, land, error);
    chunk_change *change = changes ? key_map_find(changes->chunks, key) : NULL;
    page *current = changes && !change ? retain_current(land, key, error) : NULL;
    if (current) {
        change = lm_changes_chunk(&changes, land, key, current, error);
        lm_page_release(edit->world, current);
    }
    return change;
}

bool lm_draft_put(draft *edit, terrain *land, loam_chunk_key key, page *after, loam_error *error)
{
    chunk_change *change = lm_draft_chunk(edit, land, key, error);
    if (change) {
        lm_page_assign(edit->world, &change->after, after);
    }
    return change != NULL;
}

bool lm_draft_put_chunk(draft *edit, terrain *land, loam_chunk_key key, chunk *made, bool is_fill, loam_error *error)
{
    page *after = lm_page_create(edit->world, land->kind, made, is_fill, error);
    const bool done = after && lm_draft_put(edit, land, key, after, error);
    lm_page_release(edit->world, after);
    lm_world_tidy_if_needed(edit->world);
    return done;
}

uint64_t lm_draft_version(const draft *edit, const terrain *land)
{
    const terrain_change *changes = lm_draft_find(edit, land);
    uint64_t version = land->baseline.version;
    const chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, changes ? changes->chunks : NULL) {
        version += lm_placed_hash(change->key, change->after->hash) - lm_placed_hash(change->key, change->before->hash);
    }
    return version;
}

const loam_properties *lm_draft_properties(const draft *edit, const terrain *land)
{
    const terrain_change *change = lm_draft_find(edit, land);
    const placement *placed = change && change->after ? change->after : land->placement;
    return &placed->properties;
}

bool lm_draft_set_properties(draft *edit, terrain *land, const loam_properties *properties, loam_error *error)
{
    const loam_allocator *allocator = &edit->world->desc.allocator;
    placement *after = lm_placement_create(allocator, properties, error);
    if (after && !lm_assets_adopt(edit->world, &after->properties, error)) {
        lm_release(allocator, after);
        return false;
    }
    if (after && lm_fields_equal(loam_properties_fields(), &after->properties, lm_draft_properties(edit, land))) {
        lm_release(allocator, after);
        return true;
    }
    terrain_change *change = after ? changes_to(edit, land, error) : NULL;
    if (change && !change->before) {
        const placement *current = land->placement;
        change->before = lm_placement_create(allocator, &current->properties, error);
    }
    if (!change || !change->before) {
        lm_release(allocator, after);
        return false;
    }
    lm_release(allocator, change->after);
    change->after = after;
    return true;
}

biome_list *lm_draft_biomes(const draft *edit, const terrain *land)
{
    const terrain_change *change = lm_draft_find(edit, land);
    return change && change->biomes_after ? change->biomes_after : land->biomes;
}

bool lm_draft_set_biomes(draft *edit, terrain *land, biome_list *list, loam_error *error)
{
    terrain_change *change = changes_to(edit, land, error);
    if (!change) {
        list->references++;
        lm_biomes_assign(edit->world, &list, NULL);
        return false;
    }
    lm_biomes_assign(edit->world, &change->biomes_before, land->biomes);
    lm_biomes_assign(edit->world, &change->biomes_after, list);
    change->last_biome_id = MAX(change->last_biome_id, newest_biome_id(list));
    return true;
}

bool lm_draft_has(const draft *edit, const terrain *land)
{
    const terrain_change *change = lm_draft_find(edit, land);
    return change && change->presence != PRESENCE_KEPT ? change->presence == PRESENCE_ADDED
                                                       : lm_terrain_list_find(land->world->terrains, land->id) == land;
}

uint32_t lm_draft_new_id(draft *edit)
{
    if (edit->is_predicted) {
        return lm_prediction_new_id(edit);
    }
    edit->next_id = MAX(edit->world->next_id, edit->next_id) + 1;
    return edit->next_id - 1;
}

bool lm_draft_set_presence(draft *edit, terrain *land, bool is_present, loam_error *error)
{
    const bool was_present = lm_world_find(edit->world, (loam_terrain){land->id}, NULL) == land;
    terrain_change *change = changes_to(edit, land, error);
    if (change) {
        change->presence = is_present == was_present ? PRESENCE_KEPT : is_present ? PRESENCE_ADDED : PRESENCE_REMOVED;
        edit->adds_caves = edit->adds_caves || (is_present && land->parent_id);
    }
    return change != NULL;
}

static bool prune_chunks(terrain_change *changes, loam_error *error)
{
    loam_world *world = changes->land->world;
    key_map *kept = lm_key_map_create(&world->desc.allocator, changes->chunks->count, error);
    chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, kept ? changes->chunks : NULL) {
        if (pages_match(change->before, change->after)) {
            lm_page_release(world, change->before);
            lm_page_release(world, change->after);
            lm_release(&world->desc.allocator, change);
        } else {
            lm_key_map_add(kept, change);
        }
    }
    if (kept) {
        lm_release(&world->desc.allocator, changes->chunks);
        changes->chunks = kept;
    }
    return kept != NULL;
}

static bool changes_nothing(const terrain_change *change, bool *is_idle, loam_error *error)
{
    biome_changes regions = {0};
    const loam_allocator *allocator = &change->land->world->desc.allocator;
    const bool done = !change->biomes_after ||
                      lm_biomes_compare(allocator, change->biomes_before, change->biomes_after, &regions, error);
    *is_idle = change->presence == PRESENCE_KEPT && (!change->chunks || change->chunks->count == 0) &&
               regions.added.count + regions.removed.count == 0 &&
               (!change->after ||
                lm_fields_equal(loam_properties_fields(), &change->before->properties, &change->after->properties));
    lm_biome_changes_free(allocator, &regions);
    return done;
}

bool lm_draft_prune(draft *edit, loam_error *error)
{
    bool done = true;
    for (terrain_change **link = &edit->changes; done && *link;) {
        terrain_change *change = *link;
        bool is_idle = false;
        done = (!change->chunks || prune_chunks(change, error)) && changes_nothing(change, &is_idle, error);
        if (done && is_idle) {
            *link = change->next;
            change->next = NULL;
            lm_changes_release(edit->world, change);
        } else {
            link = &change->next;
        }
    }
    if (edit->by_terrain) {
        memset((void *)edit->by_terrain->places, 0, (edit->by_terrain->mask + 1) * sizeof edit->by_terrain->places[0]);
        edit->by_terrain->count = 0;
        for (terrain_change *change = edit->changes ? edit->changes->next : NULL; change; change = change->next) {
            lm_key_map_add(edit->by_terrain, change);
        }
    }
    return done;
}
