// A hash table of pointers to items whose first member is a loam_chunk_key. It uses open addressing with linear
// probing, and is at most half full. Items cannot be removed. Other threads may search it without a lock while one
// thread adds.
#pragma once

#include "base/epoch.h"
#include "world/chunk/grid.h"

typedef struct key_map {
    retiree retiree;
    size_t count;
    size_t mask; ///< One less than the number of places.
    _Atomic(void *) places[];
} key_map;

static inline size_t key_map_start(const key_map *map, loam_chunk_key key)
{
    const uint64_t mixed = (uint32_t)key.x * 0x9e3779b97f4a7c15u + (uint32_t)key.z * 0xc2b2ae3d27d4eb4fu +
                           (uint32_t)(key.y ^ key.level << 24) * 0xd6e8feb86659fd93u;
    return (size_t)(mixed >> 36) & map->mask;
}

/// `map` may be NULL, which is empty.
static inline void *key_map_find(const key_map *map, loam_chunk_key key)
{
    if (!map) {
        return NULL;
    }
    for (size_t place = key_map_start(map, key);; place = (place + 1) & map->mask) {
        void *item = map->places[place];
        if (!item || same_key(*(const loam_chunk_key *)item, key)) {
            return item;
        }
    }
}

/// The table entry of a key that is in the map, so that another item with that key can be stored there.
static inline _Atomic(void *) *key_map_place(key_map *map, loam_chunk_key key)
{
    size_t place = key_map_start(map, key);
    while (!same_key(*(const loam_chunk_key *)map->places[place], key)) {
        place = (place + 1) & map->mask;
    }
    return &map->places[place];
}

/// The next item at or after *place, or NULL.
static inline void *key_map_next(const key_map *map, size_t *place)
{
    while (map && *place <= map->mask) {
        void *item = map->places[(*place)++];
        if (item) {
            return item;
        }
    }
    return NULL;
}

#define FOR_EACH_IN_MAP(item, map) for (size_t place_ = 0; ((item) = key_map_next(map, &place_));)

/// An empty map with room for `count` items.
key_map *lm_key_map_create(const loam_allocator *allocator, size_t count, loam_error *error);

/// Returns `map` if it has room for `extra` more items, and otherwise a larger copy, or NULL on failure. The caller
/// frees or retires the old map. `map` may be NULL.
key_map *lm_key_map_with_room(const loam_allocator *allocator, key_map *map, size_t extra, loam_error *error);

/// Like lm_key_map_with_room, but frees the old map at once. Only for a map that no other thread reads.
bool lm_key_map_reserve(const loam_allocator *allocator, key_map **map, size_t extra, loam_error *error);

/// There must be room, and no item with that key.
void lm_key_map_add(key_map *map, void *item);
