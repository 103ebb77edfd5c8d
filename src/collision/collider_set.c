// Bringing a set of colliders up to date.
#include <loam/loam.h>

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/hash.h"
#include "collision/collider_set.h"
#include "world/terrain_list.h"

static const loam_field fields[] = {
    {INT_FIELD(loam_colliders_desc, max_chunks, 1, 1 << 24), .initial = {16384}, .help = "The most to keep at once"},
    {BOOL_FIELD(loam_colliders_desc, layers), .initial = {1}, .help = "Give the layer of each cell or triangle"},
};
static const loam_fields table = OPTIONS_TABLE(loam_colliders_desc, fields);

void loam_colliders_desc_init(loam_colliders_desc *desc, size_t size)
{
    lm_options_init(&table, desc, size);
}

loam_colliders *loam_colliders_create(const loam_world *world, const loam_colliders_desc *desc, loam_error *error)
{
    loam_colliders set = {.world = world, .ledger.first_free = NO_COLLIDER};
    if (!(world || FAIL(error, LOAM_ERROR_ARGUMENT, "the world is NULL")) ||
        !lm_options_accept(&table, desc, &set.desc, "loam_colliders_defaults", error)) {
        return NULL;
    }
    set.allocator = set.ledger.allocator = &loam_world_get_desc(world)->allocator;
    loam_colliders *made = lm_allocate(set.allocator, 1, sizeof *made, error);
    if (made) {
        *made = set;
    }
    return made;
}

static void drop_site(loam_colliders *set, site *old)
{
    lm_ledger_put(&set->ledger, &old->ground, NULL);
    lm_ledger_put(&set->ledger, &old->scatter, NULL);
    lm_release(set->allocator, old);
}

static void drop_sites(loam_colliders *set, follower *land)
{
    site *each = NULL;
    FOR_EACH_IN_MAP (each, land->sites) {
        drop_site(set, each);
    }
    lm_release(set->allocator, land->sites);
    land->sites = NULL;
}

void loam_colliders_destroy(loam_colliders *colliders)
{
    if (!colliders) {
        return;
    }
    for (size_t i = 0; i < colliders->follower_count; i++) {
        drop_sites(colliders, &colliders->followers[i]);
        lm_collider_source_free(&colliders->followers[i].source);
    }
    lm_ledger_free(&colliders->ledger);
    lm_release(colliders->allocator, colliders->solid.entries);
    lm_release(colliders->allocator, colliders->followers);
    lm_release(colliders->allocator, colliders);
}

// Both lists are in the order of their ids.
static bool add_followers(loam_colliders *set, const loam_terrain *terrains, int32_t count, loam_error *error)
{
    follower *all = lm_reserve(set->allocator, set->followers, &set->follower_capacity,
                               set->follower_count + (size_t)count, sizeof *all, error);
    if (!all) {
        return false;
    }
    set->followers = all;
    rect_entry *entries = lm_reserve(set->allocator, set->solid.entries, &set->solid_capacity,
                                     set->follower_count + (size_t)count, sizeof *entries, error);
    if (!entries) {
        return false;
    }
    set->solid.entries = entries;
    size_t place = 0;
    for (int32_t i = 0; i < count; i++) {
        while (place < set->follower_count && all[place].source.terrain.id < terrains[i].id) {
            place++;
        }
        if (place == set->follower_count || all[place].source.terrain.id != terrains[i].id) {
            memmove(all + place + 1, all + place, (set->follower_count++ - place) * sizeof *all);
            all[place] = (follower){.source = {set->world, terrains[i], .has_layers = set->desc.layers}};
        }
    }
    return true;
}

// They reach out by the slack within which sites stay.
static void find_extents(loam_colliders *set)
{
    set->solid.count = 0;
    for (size_t i = 0; i < set->follower_count; i++) {
        const loam_terrain_info *info = &set->followers[i].source.info;
        if (set->followers[i].source.physics.enabled) {
            const loam_rect extent =
                lm_terrain_extent(&info->transform, info->domain, info->corner, info->size, info->cell);
            set->solid.entries[set->solid.count++] =
                (rect_entry){.bounds = rect_widened(extent, chunk_metres(info) / 4), .item = i};
        }
    }
    lm_rect_tree_sort(set->solid);
    lm_rect_tree_build(set->solid);
}

static bool refresh_followers(loam_colliders *set, loam_error *error)
{
    bool done = true;
    size_t kept = 0;
    for (size_t i = 0; i < set->follower_count; i++) {
        follower *land = &set->followers[i];
        loam_error failure = {0};
        const bool is_read = lm_collider_source_refresh(&land->source, &failure);
        const bool is_gone = failure.code == LOAM_ERROR_TERRAIN;
        done = (is_read || is_gone || pass_error(error, &failure)) && done;
        if (is_gone || !land->source.physics.enabled) {
            drop_sites(set, land);
        }
        if (is_gone) {
            lm_collider_source_free(&land->source);
        } else {
            set->followers[kept++] = *land;
        }
    }
    set->follower_count = kept;
    find_extents(set);
    return done;
}

static bool follow_terrains(loam_colliders *set, loam_error *error)
{
    const uint64_t revision = loam_world_get_stats(set->world).revision;
    if (set->is_following && revision == set->world_revision) {
        return true;
    }
    const int32_t room = loam_terrain_list(set->world, NULL, 0);
    loam_terrain *terrains = lm_allocate(set->allocator, (size_t)room, sizeof *terrains, error);
    const int32_t count = terrains ? loam_terrain_list(set->world, terrains, room) : 0;
    set->is_following =
        terrains && add_followers(set, terrains, MIN(count, room), error) && refresh_followers(set, error);
    set->world_revision = revision;
    lm_release(set->allocator, terrains);
    return set->is_following;
}

static site *add_site(loam_colliders *set, follower *land, loam_chunk_key place, loam_error *error)
{
    const bool has_room = lm_key_map_reserve(set->allocator, &land->sites, 1, error);
    site *made = has_room ? lm_allocate(set->allocator, 1, sizeof *made, error) : NULL;
    if (made) {
        *made = (site){.place = place, .ground = NO_COLLIDER, .scatter = NO_COLLIDER};
        lm_key_map_add(land->sites, made);
    }
    return made;
}

static bool refuse_so_many(const loam_colliders *set, loam_error *error)
{
    return FAIL(error, LOAM_ERROR_ARGUMENT,
                "collision is wanted in more than %d chunks; use a smaller radius, or raise max_chunks",
                set->desc.max_chunks);
}

// Ground that is pending will come, and a terrain that another thread has just freed is dropped by the next update.
static bool will_pass(const loam_error *failure)
{
    return failure->code == LOAM_ERROR_PENDING || failure->code == LOAM_ERROR_TERRAIN;
}

// `walk` has the interest's ball with its slack, within which sites stay, and `radius` is the ball's own.
static bool want_site(loam_colliders *set, follower *land, const place_walk *walk, double radius, loam_chunk_key place,
                      loam_error *error)
{
    site *found = key_map_find(land->sites, place);
    if (!(lm_place_gap(walk, place) <= (found ? walk->radius : radius))) {
        return true;
    }
    if ((!found || found->last_wanted != set->updates) && set->wanted_count++ >= set->desc.max_chunks) {
        return refuse_so_many(set, error);
    }
    found = found ? found : add_site(set, land, place, error);
    if (!found) {
        return false;
    }
    found->last_wanted = set->updates;
    if (place.level > 0 && !site_is_current(land, found)) {
        loam_error failure;
        found->is_current = land->source.kind->is_blank(&land->source, place, &found->is_blank, &failure);
        found->revision = land->source.info.revision;
        if (!found->is_current && !will_pass(&failure)) {
            return pass_error(error, &failure);
        }
    }
    bool done = true;
    for (int32_t i = 0; done && place.level > 0 && found->is_current && !found->is_blank && i < 8; i++) {
        done = want_site(set, land, walk, radius, child_key(place, i), error);
    }
    return done;
}

static bool want_sites(loam_colliders *set, follower *land, loam_interest ball, loam_error *error)
{
    const loam_terrain_info *info = &land->source.info;
    const loam_interest slack = {ball.position, ball.radius + chunk_metres(info) / 4};
    place_walk walk = lm_place_walk(info, slack, lm_level_for_ball(info, ball.radius));
    bool done = !is_too_wide(set, &walk) || refuse_so_many(set, error);
    for (loam_chunk_key place; done && lm_place_next(&walk, &place);) {
        done = want_site(set, land, &walk, ball.radius, place, error);
    }
    return done;
}

static bool drop_unwanted(loam_colliders *set, follower *land, loam_error *error)
{
    size_t wanted = 0;
    site *each = NULL;
    FOR_EACH_IN_MAP (each, land->sites) {
        wanted += each->last_wanted == set->updates;
    }
    if (!land->sites || wanted == land->sites->count) {
        return true;
    }
    key_map *kept = lm_key_map_create(set->allocator, wanted, error);
    if (!kept) {
        return false;
    }
    FOR_EACH_IN_MAP (each, land->sites) {
        if (each->last_wanted == set->updates) {
            lm_key_map_add(kept, each);
        } else {
            drop_site(set, each);
        }
    }
    lm_release(set->allocator, land->sites);
    land->sites = kept;
    return true;
}

static bool rebuild(loam_colliders *set, const collider_source *source, const chunk_footprint *place, site *stale,
                    loam_error *error)
{
    owned_collider *ground = NULL, *scatter = NULL;
    if (!lm_ledger_reserve(&set->ledger, 2, error) || !source->kind->make(source, place, &ground, error) ||
        !lm_collider_of_scatter(source, place, &scatter, error)) {
        loam_collider_destroy(ground ? &ground->collider : NULL);
        return false;
    }
    lm_ledger_put(&set->ledger, &stale->ground, ground);
    lm_ledger_put(&set->ledger, &stale->scatter, scatter);
    return true;
}

// Each test is dearer than the one before, and rebuilding is dearest.
static bool refresh_site(loam_colliders *set, const collider_source *source, site *each, loam_error *error)
{
    const loam_terrain_info *info = &source->info;
    if (each->is_current && each->revision == info->revision) {
        return true;
    }
    each->is_current = false;
    uint64_t newest, own, stamp;
    if (!lm_newest_revision(set->world, source->terrain, info, each->place, source_needs_rim(source), &newest, error)) {
        return false;
    }
    if (newest > each->revision || each->settings != source->settings_and_biomes) {
        const chunk_footprint place = lm_chunk_footprint(info, each->place);
        if (!lm_collider_source_is_ready(source, &place)) {
            return true;
        }
        if (!lm_newest_revision(set->world, source->terrain, info, each->place, false, &own, error) ||
            !lm_collider_surroundings(source, &place, &stamp, error)) {
            return false;
        }
        stamp = hash_mix(stamp, own);
        if (stamp != each->stamp && !rebuild(set, source, &place, each, error)) {
            return false;
        }
        each->stamp = stamp;
    }
    each->revision = info->revision;
    each->settings = source->settings_and_biomes;
    each->is_current = true;
    return true;
}

// One chunk that cannot be read does not keep the others from being built.
static bool refresh_sites(loam_colliders *set, const follower *land, loam_error *error)
{
    bool done = true;
    site *each = NULL;
    FOR_EACH_IN_MAP (each, land->sites) {
        loam_error failure;
        if (each->place.level == 0 && !refresh_site(set, &land->source, each, &failure) && !will_pass(&failure)) {
            done = pass_error(error, &failure);
        }
    }
    return done;
}

static bool check_interests(const loam_interest *interests, int32_t count, loam_error *error)
{
    if (count < 0 || (count > 0 && !interests)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the interests are NULL, or their count is negative");
    }
    for (int32_t i = 0; i < count; i++) {
        if (!is_ball(interests[i])) {
            return FAIL(error, LOAM_ERROR_ARGUMENT, "interest %d needs a finite position and a radius of 0 or more", i);
        }
    }
    return true;
}

bool loam_colliders_update(loam_colliders *colliders, const loam_interest *interests, int32_t count, loam_error *error)
{
    if (!(colliders || FAIL(error, LOAM_ERROR_ARGUMENT, "the colliders are NULL")) ||
        !check_interests(interests, count, error)) {
        return false;
    }
    lm_ledger_open(&colliders->ledger);
    colliders->updates++;
    colliders->wanted_count = 0;
    bool done = follow_terrains(colliders, error);
    for (int32_t i = 0; done && i < count; i++) {
        const rect_entry *entry = NULL;
        FOR_EACH_IN_TREE (entry, colliders->solid, meets_ball, &interests[i]) {
            done = done && want_sites(colliders, &colliders->followers[entry->item], interests[i], error);
        }
    }
    const bool is_planned = done;
    for (size_t i = 0; is_planned && i < colliders->follower_count; i++) {
        follower *land = &colliders->followers[i];
        done = drop_unwanted(colliders, land, error) && refresh_sites(colliders, land, error) && done;
    }
    return done;
}

uint64_t loam_colliders_get_revision(const loam_colliders *colliders)
{
    return colliders ? colliders->ledger.revision : 0;
}

int32_t loam_colliders_list_changes(const loam_colliders *colliders, uint64_t since, loam_collider_change *changes,
                                    int32_t capacity)
{
    return colliders ? lm_ledger_changes(&colliders->ledger, since, changes, changes ? capacity : 0) : 0;
}

const loam_collider *loam_colliders_get(const loam_colliders *colliders, int32_t id)
{
    const bool is_known = colliders && id >= 0 && (size_t)id < colliders->ledger.count;
    const owned_collider *held = is_known ? colliders->ledger.entries[id].held : NULL;
    return held ? &held->collider : NULL;
}
