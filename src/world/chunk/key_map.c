#include "world/chunk/key_map.h"

#include "base/memory.h"

#include <assert.h>

key_map *lm_key_map_create(const loam_allocator *allocator, size_t count, loam_error *error)
{
    size_t places = 8;
    while (places < 2 * count) {
        places *= 2;
    }
    key_map *map = lm_allocate_zeroed(allocator, 1, sizeof *map + places * sizeof map->places[0], error);
    if (map) {
        map->mask = places - 1;
    }
    return map;
}

key_map *lm_key_map_with_room(const loam_allocator *allocator, key_map *map, size_t extra, loam_error *error)
{
    const size_t needed = (map ? map->count : 0) + extra;
    if (map && 2 * needed <= map->mask + 1) {
        return map;
    }
    key_map *larger = lm_key_map_create(allocator, needed, error);
    void *item = NULL;
    FOR_EACH_IN_MAP (item, larger ? map : NULL) {
        lm_key_map_add(larger, item);
    }
    return larger;
}

bool lm_key_map_reserve(const loam_allocator *allocator, key_map **map, size_t extra, loam_error *error)
{
    key_map *roomy = lm_key_map_with_room(allocator, *map, extra, error);
    if (roomy && roomy != *map) {
        lm_release(allocator, *map);
        *map = roomy;
    }
    return roomy != NULL;
}

void lm_key_map_add(key_map *map, void *item)
{
    assert(2 * (map->count + 1) <= map->mask + 1);
    assert(!key_map_find(map, *(const loam_chunk_key *)item));
    size_t place = key_map_start(map, *(const loam_chunk_key *)item);
    while (map->places[place]) {
        place = (place + 1) & map->mask;
    }
    map->places[place] = item;
    map->count++;
}
