// The queries of a set of colliders: which colliders lie within a sphere, and whether all those there are up to date.
#include "collision/collider_set.h"

typedef struct id_list {
    int32_t *ids;
    int32_t count, capacity;
} id_list;

static void list_chunk(const nearby_chunks *nearby, const tracked_chunk *found, id_list *list)
{
    if (!found || !(lm_nearby_chunk_distance(nearby, found->key) <= nearby->radius)) {
        return;
    }
    const int32_t ids[2] = {found->ground, found->scatter};
    for (int32_t i = 0; i < 2; i++) {
        if (ids[i] != NO_COLLIDER && list->count++ < list->capacity) {
            list->ids[list->count - 1] = ids[i];
        }
    }
}

// Goes through the keys in the sphere's box or through the tracked chunks, whichever are fewer.
static void list_terrain(const tracked_terrain *land, loam_interest sphere, id_list *list)
{
    nearby_chunks nearby = lm_nearby_chunks_begin(&land->source.info, sphere, 0);
    const tracked_chunk *each = NULL;
    if (nearby.key_count > (double)land->chunks->count) {
        FOR_EACH_IN_MAP (each, land->chunks) {
            list_chunk(&nearby, each, list);
        }
        return;
    }
    for (loam_chunk_key key; lm_nearby_chunks_next(&nearby, &key);) {
        list_chunk(&nearby, key_map_find(land->chunks, key), list);
    }
}

int32_t loam_colliders_list_near(const loam_colliders *colliders, loam_interest sphere, int32_t *ids, int32_t capacity)
{
    id_list list = {.ids = ids, .capacity = ids ? capacity : 0};
    if (!colliders || !is_valid_sphere(sphere)) {
        return 0;
    }
    const rect_entry *entry = NULL;
    FOR_EACH_IN_TREE (entry, colliders->terrain_tree, rect_meets_sphere, &sphere) {
        if (colliders->terrains[entry->item].chunks) {
            list_terrain(&colliders->terrains[entry->item], sphere, &list);
        }
    }
    return list.count;
}

// Whether the chunk, or else its nearest tracked ancestor, is known to have no surface.
static bool is_known_blank(const tracked_terrain *land, loam_chunk_key key)
{
    const loam_terrain_info *info = &land->source.info;
    for (; chunks_are_stacked(info) && key.level < info->levels; key = parent_key(key)) {
        const tracked_chunk *found = key_map_find(land->chunks, key);
        if (found) {
            return found->is_blank && chunk_is_current(land, found);
        }
    }
    return false;
}

static bool chunk_is_ready(const tracked_terrain *land, const nearby_chunks *nearby, loam_chunk_key key)
{
    if ((key.level == 0 && chunk_is_current(land, key_map_find(land->chunks, key))) ||
        !(lm_nearby_chunk_distance(nearby, key) <= nearby->radius) || is_known_blank(land, key)) {
        return true;
    }
    bool is_ready = key.level > 0;
    for (int32_t i = 0; is_ready && i < 8; i++) {
        is_ready = chunk_is_ready(land, nearby, child_key(key, i));
    }
    return is_ready;
}

static bool terrain_is_ready(const loam_colliders *set, const tracked_terrain *land, loam_interest sphere)
{
    const loam_terrain_info *info = &land->source.info;
    nearby_chunks nearby = lm_nearby_chunks_begin(info, sphere, lm_level_for_sphere(info, sphere.radius));
    bool is_ready = !is_too_wide(set, &nearby);
    for (loam_chunk_key key; is_ready && lm_nearby_chunks_next(&nearby, &key);) {
        is_ready = chunk_is_ready(land, &nearby, key);
    }
    return is_ready;
}

bool loam_colliders_are_ready(const loam_colliders *colliders, loam_interest sphere)
{
    if (!colliders || !colliders->has_current_terrains || !is_valid_sphere(sphere)) {
        return false;
    }
    const rect_entry *entry = NULL;
    FOR_EACH_IN_TREE (entry, colliders->terrain_tree, rect_meets_sphere, &sphere) {
        if (!terrain_is_ready(colliders, &colliders->terrains[entry->item], sphere)) {
            return false;
        }
    }
    return true;
}
