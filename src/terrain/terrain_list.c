#include "terrain/terrain_list.h"

#include "base/memory.h"
#include "terrain/description.h"
#include "terrain/draft.h"

#include <stdlib.h>

terrain_list *lm_terrain_list_create(const loam_allocator *allocator, size_t room, loam_error *error)
{
    const size_t start = (sizeof(terrain_list) + room * sizeof(terrain *) + 7) / 8 * 8;
    terrain_list *list = lm_allocate(allocator, 1, start + room * sizeof(rect_entry), error);
    if (list) {
        *list = (terrain_list){.tree.entries = (rect_entry *)((char *)list + start)};
    }
    return list;
}

loam_rect lm_terrain_extent(const loam_transform *transform, loam_domain domain, loam_vec2 corner, loam_vec2 size,
                            loam_vec2 cell)
{
    if (domain != LOAM_DOMAIN_BOUNDED || transform->y_axis.x != 0 || transform->y_axis.z != 0) {
        return (loam_rect){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    }
    loam_rect extent = EMPTY_RECT;
    for (int32_t i = 0; i < 4; i++) {
        const loam_vec3 point =
            loam_to_world(transform, (loam_vec3){corner.x + (i & 1) * size.x, 0, corner.z + (i >> 1) * size.z});
        extent = rect_joined(extent, (loam_vec2){point.x, point.z});
    }
    // No position is so far out that it rounds by a centimetre.
    return rect_widened(extent, 4 * MAX(cell.x, cell.z) + 0.01);
}

static rect_entry entry_for(const terrain *land, const placement *placed)
{
    const grid *shape = &land->grid;
    const loam_vec2 size = {shape->cells.x * shape->cell.x, shape->cells.z * shape->cell.z};
    return (rect_entry){.bounds =
                            lm_terrain_extent(&placed->transform, shape->domain, shape->corner, size, shape->cell),
                        .item = land->id};
}

void lm_terrain_list_seal(terrain_list *list)
{
    for (int32_t i = 0; i < list->count; i++) {
        list->tree.entries[list->tree.count++] = entry_for(list->items[i], list->items[i]->placement);
    }
    lm_rect_tree_sort(list->tree);
    lm_rect_tree_build(list->tree);
}

terrain *lm_terrain_list_find(const terrain_list *list, uint32_t id)
{
    for (int32_t first = 0, end = list->count; first < end;) {
        const int32_t middle = (first + end) / 2;
        if (list->items[middle]->id == id) {
            return list->items[middle];
        }
        if (list->items[middle]->id < id) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return NULL;
}

int32_t lm_terrain_list_near(const terrain_list *list, rect_test *test, const void *context, terrain **near,
                             int32_t capacity)
{
    int32_t count = 0;
    const rect_entry *entry = NULL;
    FOR_EACH_IN_TREE (entry, list->tree, test, context) {
        if (count == capacity) {
            return -1;
        }
        int32_t place = count++;
        for (; place > 0 && near[place - 1]->id > entry->item; place--) {
            near[place] = near[place - 1];
        }
        near[place] = lm_terrain_list_find(list, (uint32_t)entry->item);
    }
    return count;
}

static bool is_displaced(const terrain_change *change)
{
    if (change->presence != PRESENCE_KEPT || !change->after) {
        return change->presence != PRESENCE_KEPT;
    }
    const rect_entry from = entry_for(change->land, change->land->placement),
                     to = entry_for(change->land, change->after);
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

// The terrains that stay where they are keep their order, so that only the `displaced` are sorted.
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
        if (is_displaced(change) && lm_terrain_list_find(list, land->id) == land) {
            displaced.entries[displaced.count++] = entry_for(land, change->after ? change->after : land->placement);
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
        moves += is_displaced(change);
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
            if (is_displaced(change)) {
                displaced.entries[displaced.count++].item = change->land->id;
            }
        }
        list_items(*result, old, edit);
        list_extents(*result, old, edit, displaced);
    }
    lm_release(allocator, displaced.entries);
    return *result != NULL;
}
