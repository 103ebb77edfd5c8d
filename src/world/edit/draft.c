#include "world/edit/draft.h"

#include "base/fields/fields.h"
#include "world/properties/assets.h"

#include <assert.h>

void lm_draft_clear(draft *edit)
{
    lm_changes_release(edit->world, edit->changes);
    lm_release(&edit->world->desc.allocator, edit->by_terrain);
    lm_release(&edit->world->desc.allocator, edit->script.commands.bytes);
    *edit = (draft){.world = edit->world};
}

// Disguises a terrain's address as a chunk key, so that a key_map can index terrains.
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

// Finds or adds the draft's changes to a terrain, for a caller that is about to add to them.
static terrain_change *changes_to(draft *edit, terrain *land, loam_error *error)
{
    const loam_allocator *allocator = &edit->world->desc.allocator;
    terrain_change *change = lm_draft_find(edit, land);
    edit->has_run_hooks = false;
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

// Returns a new reference to a chunk's published page. Only the writer replaces the page in a level 0 slot, so the page
// cannot be released between the lookup and the retain.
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
    assert(key.level == 0);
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
    assert(after && after->kind == land->kind);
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
    lm_world_reclaim_if_needed(edit->world);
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
        // Taking and dropping a reference frees a list that has no other.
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

enum {
    FIRST_PREDICTED_ID = 1 << 30
};

// A provisional id, far above any that a server gives out.
static uint32_t new_predicted_id(draft *edit)
{
    const loam_world *world = edit->world;
    const uint32_t number = world->predictions.terrains + edit->predicted_ids++;
    return MAX(FIRST_PREDICTED_ID, world->next_id) + number % (FIRST_PREDICTED_ID / 2);
}

uint32_t lm_draft_new_id(draft *edit)
{
    if (edit->is_predicted) {
        return new_predicted_id(edit);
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
        edit->adds_child = edit->adds_child || (is_present && land->parent_id);
    }
    return change != NULL;
}

terrain *lm_child_of(const draft *edit, const terrain *land)
{
    for (const terrain_change *change = edit && edit->adds_child ? edit->changes : NULL; change;
         change = change->next) {
        if (change->land->parent_id == land->id && change->presence == PRESENCE_ADDED) {
            return change->land;
        }
    }
    const uint32_t id = land->child_id;
    terrain *child = id ? lm_terrain_list_find(land->world->terrains, id) : NULL;
    const terrain_change *change = child ? lm_draft_find(edit, child) : NULL;
    return change && change->presence == PRESENCE_REMOVED ? NULL : child;
}
