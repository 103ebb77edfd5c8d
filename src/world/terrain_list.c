#include "world/terrain_list.h"

#include "base/error.h"
#include "base/memory.h"
#include "world/terrain.h"

#include <assert.h>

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
        return EVERYWHERE;
    }
    loam_rect extent = EMPTY_RECT;
    for (int32_t i = 0; i < 4; i++) {
        const loam_vec3 point =
            loam_to_world(transform, (loam_vec3){corner.x + (i & 1) * size.x, 0, corner.z + (i >> 1) * size.z});
        extent = rect_joined(extent, (loam_vec2){point.x, point.z});
    }
    // The extra centimetre covers rounding at even the farthest position that is allowed.
    return rect_widened(extent, 4 * MAX(cell.x, cell.z) + 0.01);
}

rect_entry lm_terrain_entry(const terrain *land, const placement *placed)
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
        assert(i == 0 || list->items[i - 1]->id < list->items[i]->id);
        list->tree.entries[list->tree.count++] = lm_terrain_entry(list->items[i], list->items[i]->placement);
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

// With this many terrains, world.json is still within the JSON parser's limits, and opening it takes under a gigabyte.
enum {
    MOST_TERRAINS = 10000
};

bool lm_check_terrain_count(int32_t count, loam_error *error)
{
    return count <= MOST_TERRAINS ||
           FAIL(error, LOAM_ERROR_UNSUPPORTED, "that is %d terrains in one world, and the limit is %d", count,
                MOST_TERRAINS);
}
