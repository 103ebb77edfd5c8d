#include "world/edit/commit_list.h"

#include "world/edit/draft.h"

#include <stdlib.h>

// Whether a change adds, removes or moves its terrain's entry in the spatial index.
static bool changes_extent(const terrain_change *change)
{
    if (change->presence != PRESENCE_KEPT || !change->after) {
        return change->presence != PRESENCE_KEPT;
    }
    const rect_entry from = lm_terrain_entry(change->land, change->land->placement),
                     to = lm_terrain_entry(change->land, change->after);
    return from.bounds.min.x != to.bounds.min.x || from.bounds.min.z != to.bounds.min.z ||
           from.bounds.max.x != to.bounds.max.x || from.bounds.max.z != to.bounds.max.z;
}

static int compare_ids(const void *first, const void *second)
{
    const uint32_t a = (*(terrain *const *)first)->id;
    const uint32_t b = (*(terrain *const *)second)->id;
    return (a > b) - (a < b);
}

static void list_items(terrain_list *list, const terrain_list *old, const draft *edit)
{
    for (int32_t i = 0; i < old->count; i++) {
        const terrain_change *change = lm_draft_find(edit, old->items[i]);
        if (!change || change->presence != PRESENCE_REMOVED) {
            list->items[list->count++] = old->items[i];
        }
    }
    bool is_sorted = true;
    for (const terrain_change *change = edit->changes; change; change = change->next) {
        if (change->presence == PRESENCE_ADDED) {
            is_sorted = is_sorted && (list->count == 0 || list->items[list->count - 1]->id < change->land->id);
            list->items[list->count++] = change->land;
        }
    }
    if (!is_sorted) {
        qsort(list->items, (size_t)list->count, sizeof(terrain *), compare_ids);
    }
}

static int compare_items(const void *first, const void *second)
{
    const size_t a = ((const rect_entry *)first)->item, b = ((const rect_entry *)second)->item;
    return (a > b) - (a < b);
}

// Builds the spatial index. Entries that do not change keep their order, so only the `displaced` ones are sorted and
// merged in. On entry, `displaced` holds just their ids.
static void list_extents(terrain_list *list, const terrain_list *old, const draft *edit, rect_tree displaced)
{
    qsort(displaced.entries, displaced.count, sizeof(rect_entry), compare_items);
    for (const rect_entry *entry = old->tree.entries; entry < old->tree.entries + old->tree.count; entry++) {
        if (!bsearch(entry, displaced.entries, displaced.count, sizeof *entry, compare_items)) {
            list->tree.entries[list->tree.count++] = *entry;
        }
    }
    displaced.count = 0;
    for (const terrain_change *change = edit->changes; change; change = change->next) {
        const terrain *land = change->land;
        if (changes_extent(change) && lm_terrain_list_find(list, land->id) == land) {
            displaced.entries[displaced.count++] =
                lm_terrain_entry(land, change->after ? change->after : land->placement);
        }
    }
    lm_rect_tree_sort(displaced);
    lm_rect_tree_merge(&list->tree, displaced);
    lm_rect_tree_build(list->tree);
}

bool lm_terrain_list_after(const draft *edit, terrain_list **result, loam_error *error)
{
    const loam_allocator *allocator = &edit->world->desc.allocator;
    const terrain_list *old = edit->world->terrains;
    size_t moves = 0;
    int32_t count = old->count;
    for (const terrain_change *change = edit->changes; change; change = change->next) {
        moves += changes_extent(change);
        count += (change->presence == PRESENCE_ADDED) - (change->presence == PRESENCE_REMOVED);
    }
    if (moves == 0) {
        return true;
    }
    if (!lm_check_terrain_count(count, error)) {
        return false;
    }
    rect_tree displaced = {lm_allocate(allocator, moves, sizeof(rect_entry), error), 0};
    *result = displaced.entries ? lm_terrain_list_create(allocator, (size_t)old->count + moves, error) : NULL;
    if (*result) {
        for (const terrain_change *change = edit->changes; change; change = change->next) {
            if (changes_extent(change)) {
                displaced.entries[displaced.count++].item = change->land->id;
            }
        }
        list_items(*result, old, edit);
        list_extents(*result, old, edit, displaced);
    }
    lm_release(allocator, displaced.entries);
    return *result != NULL;
}
