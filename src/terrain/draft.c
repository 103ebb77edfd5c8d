#include "terrain/draft.h"

#include "base/fields.h"
#include "terrain/assets.h"

bool lm_draft_begin(draft *edit, loam_world *world, loam_error *error)
{
    *edit = (draft){.world = world};
    return lm_world_begin_writing(world, error);
}

void lm_changes_release(loam_world *world, terrain_change *changes)
{
    const loam_allocator *allocator = &world->desc.allocator;
    while (changes) {
        chunk_change *change = NULL;
        FOR_EACH_IN_MAP (change, changes->chunks) {
            lm_page_release(world, change->before);
            lm_page_release(world, change->after);
            lm_release(allocator, change);
        }
        lm_release(allocator, changes->chunks);
        lm_release(allocator, changes->before);
        lm_release(allocator, changes->after);
        lm_release(allocator, changes->to_publish);
        lm_biomes_assign(world, &changes->biomes_before, NULL);
        lm_biomes_assign(world, &changes->biomes_after, NULL);
        lm_terrain_release(changes->land);
        terrain_change *next = changes->next;
        lm_release(allocator, changes);
        changes = next;
    }
}

bool lm_draft_end(draft *edit, bool is_ready, loam_error *error)
{
    loam_world *world = edit->world;
    const bool has_changes = is_ready && edit->changes;
    undo_step *record = has_changes ? lm_allocate(&world->desc.allocator, 1, sizeof *record, error) : NULL;
    const bool committed = record && lm_draft_commit(edit, error);
    if (committed) {
        *record = (undo_step){.changes = edit->changes, .stroke = edit->stroke};
        lm_history_add(world, record, !edit->is_blind);
    } else {
        lm_release(&world->desc.allocator, record);
        lm_changes_release(world, edit->changes);
    }
    lm_release(&world->desc.allocator, edit->by_terrain);
    edit->by_terrain = NULL;
    edit->changes = NULL;
    lm_world_end_writing(world);
    return has_changes ? committed : is_ready;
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
static bool retain_current(const draft *edit, terrain *land, loam_chunk_key key, page **current, loam_error *error)
{
    reader scope = reader_begin(land->world);
    const bool found = edit->is_blind ? lm_slots_open(&scope, land, key, error) != NULL
                                      : lm_terrain_page(&scope, land, key, error) != NULL;
    *current = lm_page_retain(land->world, found ? ready_page(land, key) : NULL);
    reader_end(&scope);
    return found;
}

static chunk_change *add_chunk(const draft *edit, terrain_change *changes, loam_chunk_key key, loam_error *error)
{
    const loam_allocator *allocator = &changes->land->world->desc.allocator;
    if (!lm_key_map_reserve(allocator, &changes->chunks, 1, error)) {
        return NULL;
    }
    chunk_change *change = lm_allocate(allocator, 1, sizeof *change, error);
    page *before = NULL;
    if (!change || !retain_current(edit, changes->land, key, &before, error)) {
        lm_release(allocator, change);
        return NULL;
    }
    *change = (chunk_change){.key = key, .before = before};
    lm_key_map_add(changes->chunks, change);
    return change;
}

bool lm_draft_put(draft *edit, terrain *land, loam_chunk_key key, page *after, loam_error *error)
{
    terrain_change *changes = changes_to(edit, land, error);
    chunk_change *change = changes ? key_map_find(changes->chunks, key) : NULL;
    if (changes && !change) {
        change = add_chunk(edit, changes, key, error);
    }
    if (!change) {
        return false;
    }
    page *former = change->after;
    change->after = lm_page_retain(edit->world, after);
    lm_page_release(edit->world, former);
    return true;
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
