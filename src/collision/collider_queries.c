// What a set of colliders has within a ball.
#include "collision/collider_set.h"

typedef struct id_list {
    int32_t *ids;
    int32_t count, capacity;
} id_list;

static void list_site(const place_walk *walk, const site *found, id_list *list)
{
    if (!found || !(lm_place_gap(walk, found->place) <= walk->radius)) {
        return;
    }
    const int32_t ids[2] = {found->ground, found->scatter};
    for (int32_t i = 0; i < 2; i++) {
        if (ids[i] != NO_COLLIDER && list->count++ < list->capacity) {
            list->ids[list->count - 1] = ids[i];
        }
    }
}

// It goes through the places or through the sites, whichever are fewer.
static void list_terrain(const follower *land, loam_interest ball, id_list *list)
{
    place_walk walk = lm_place_walk(&land->source.info, ball, 0);
    const site *each = NULL;
    if (walk.most > (double)land->sites->count) {
        FOR_EACH_IN_MAP (each, land->sites) {
            list_site(&walk, each, list);
        }
        return;
    }
    for (loam_chunk_key place; lm_place_next(&walk, &place);) {
        list_site(&walk, key_map_find(land->sites, place), list);
    }
}

int32_t loam_colliders_list_near(const loam_colliders *colliders, loam_interest ball, int32_t *ids, int32_t capacity)
{
    id_list list = {.ids = ids, .capacity = ids ? capacity : 0};
    if (!colliders || !is_ball(ball)) {
        return 0;
    }
    const rect_entry *entry = NULL;
    FOR_EACH_IN_TREE (entry, colliders->solid, meets_ball, &ball) {
        if (colliders->followers[entry->item].sites) {
            list_terrain(&colliders->followers[entry->item], ball, &list);
        }
    }
    return list.count;
}

static bool is_known_blank(const follower *land, loam_chunk_key place)
{
    const loam_terrain_info *info = &land->source.info;
    for (; chunks_are_stacked(info) && place.level < info->levels; place = parent_key(place)) {
        const site *found = key_map_find(land->sites, place);
        if (found) {
            return found->is_blank && site_is_current(land, found);
        }
    }
    return false;
}

static bool place_is_ready(const follower *land, const place_walk *walk, loam_chunk_key place)
{
    if ((place.level == 0 && site_is_current(land, key_map_find(land->sites, place))) ||
        !(lm_place_gap(walk, place) <= walk->radius) || is_known_blank(land, place)) {
        return true;
    }
    bool is_ready = place.level > 0;
    for (int32_t i = 0; is_ready && i < 8; i++) {
        is_ready = place_is_ready(land, walk, child_key(place, i));
    }
    return is_ready;
}

static bool terrain_is_ready(const loam_colliders *set, const follower *land, loam_interest ball)
{
    const loam_terrain_info *info = &land->source.info;
    place_walk walk = lm_place_walk(info, ball, lm_level_for_ball(info, ball.radius));
    bool is_ready = !is_too_wide(set, &walk);
    for (loam_chunk_key place; is_ready && lm_place_next(&walk, &place);) {
        is_ready = place_is_ready(land, &walk, place);
    }
    return is_ready;
}

bool loam_colliders_are_ready(const loam_colliders *colliders, loam_interest ball)
{
    if (!colliders || !colliders->is_following || !is_ball(ball)) {
        return false;
    }
    const rect_entry *entry = NULL;
    FOR_EACH_IN_TREE (entry, colliders->solid, meets_ball, &ball) {
        if (!terrain_is_ready(colliders, &colliders->followers[entry->item], ball)) {
            return false;
        }
    }
    return true;
}
