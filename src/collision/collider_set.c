// Keeps a set of colliders up to date with its world. An update has three steps: it tracks the world's terrains, marks
// the chunks near each sphere of interest as wanted, and then drops the other chunks and rebuilds the wanted ones that
// changed.
#include "collision/collider_set.h"

#include <loam/world.h>

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/hash.h"
#include "collision/scatter_capsules.h"
#include "world/terrain_list.h"

#include <assert.h>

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
    loam_colliders set = {.world = world, .pool.first_free = NO_COLLIDER};
    if (!(world || FAIL(error, LOAM_ERROR_ARGUMENT, "the world is NULL")) ||
        !lm_options_accept(&table, desc, &set.desc, "loam_colliders_defaults", error)) {
        return NULL;
    }
    set.allocator = set.pool.allocator = &loam_world_get_desc(world)->allocator;
    loam_colliders *made = lm_allocate(set.allocator, 1, sizeof *made, error);
    if (made) {
        *made = set;
    }
    return made;
}

static void drop_chunk(loam_colliders *set, tracked_chunk *old)
{
    lm_collider_pool_put(&set->pool, &old->ground, NULL);
    lm_collider_pool_put(&set->pool, &old->scatter, NULL);
    lm_release(set->allocator, old);
}

static void drop_chunks(loam_colliders *set, tracked_terrain *land)
{
    tracked_chunk *each = NULL;
    FOR_EACH_IN_MAP (each, land->chunks) {
        drop_chunk(set, each);
    }
    lm_release(set->allocator, land->chunks);
    land->chunks = NULL;
}

void loam_colliders_destroy(loam_colliders *colliders)
{
    if (!colliders) {
        return;
    }
    for (size_t i = 0; i < colliders->terrain_count; i++) {
        drop_chunks(colliders, &colliders->terrains[i]);
        lm_collider_source_free(&colliders->terrains[i].source);
    }
    lm_collider_pool_free(&colliders->pool);
    lm_release(colliders->allocator, colliders->terrain_tree.entries);
    lm_release(colliders->allocator, colliders->terrains);
    lm_release(colliders->allocator, colliders);
}

// Merges the world's terrains into the tracked ones. Both lists are in the order of their ids.
static bool add_new_terrains(loam_colliders *set, const loam_terrain *handles, int32_t count, loam_error *error)
{
    tracked_terrain *all = lm_reserve(set->allocator, set->terrains, &set->terrain_capacity,
                                      set->terrain_count + (size_t)count, sizeof *all, error);
    if (!all) {
        return false;
    }
    set->terrains = all;
    rect_entry *entries = lm_reserve(set->allocator, set->terrain_tree.entries, &set->terrain_tree_capacity,
                                     set->terrain_count + (size_t)count, sizeof *entries, error);
    if (!entries) {
        return false;
    }
    set->terrain_tree.entries = entries;
    size_t at = 0;
    for (int32_t i = 0; i < count; i++) {
        assert(i == 0 || handles[i - 1].id < handles[i].id);
        while (at < set->terrain_count && all[at].source.terrain.id < handles[i].id) {
            at++;
        }
        if (at == set->terrain_count || all[at].source.terrain.id != handles[i].id) {
            memmove(all + at + 1, all + at, (set->terrain_count++ - at) * sizeof *all);
            all[at] = (tracked_terrain){.source = {set->world, handles[i], .has_layers = set->desc.layers}};
        }
    }
    return true;
}

// Metres beyond an interest's radius within which a chunk that is already tracked is kept. An interest that hovers at
// a chunk's border therefore does not build its colliders again and again.
static double hysteresis_margin(const loam_terrain_info *info)
{
    return chunk_metres(info) / 4;
}

static void build_terrain_tree(loam_colliders *set)
{
    set->terrain_tree.count = 0;
    for (size_t i = 0; i < set->terrain_count; i++) {
        const loam_terrain_info *info = &set->terrains[i].source.info;
        if (set->terrains[i].source.physics.enabled) {
            const loam_rect extent =
                lm_terrain_extent(&info->transform, info->domain, info->corner, info->size, info->cell);
            set->terrain_tree.entries[set->terrain_tree.count++] =
                (rect_entry){.bounds = rect_widened(extent, hysteresis_margin(info)), .item = i};
        }
    }
    lm_rect_tree_sort(set->terrain_tree);
    lm_rect_tree_build(set->terrain_tree);
}

// Reads each tracked terrain's settings again, and forgets the terrains that have been removed.
static bool refresh_terrains(loam_colliders *set, loam_error *error)
{
    bool done = true;
    size_t kept = 0;
    for (size_t i = 0; i < set->terrain_count; i++) {
        tracked_terrain *land = &set->terrains[i];
        loam_error failure = {0};
        const bool is_read = lm_collider_source_refresh(&land->source, &failure);
        const bool is_gone = failure.code == LOAM_ERROR_TERRAIN;
        done = (is_read || is_gone || pass_error(error, &failure)) && done;
        if (is_gone || !land->source.physics.enabled) {
            drop_chunks(set, land);
        }
        if (is_gone) {
            lm_collider_source_free(&land->source);
        } else {
            set->terrains[kept++] = *land;
        }
    }
    set->terrain_count = kept;
    build_terrain_tree(set);
    return done;
}

static bool track_terrains(loam_colliders *set, loam_error *error)
{
    const uint64_t revision = loam_world_get_stats(set->world).revision;
    if (set->has_current_terrains && revision == set->world_revision) {
        return true;
    }
    const int32_t room = loam_terrain_list(set->world, NULL, 0);
    loam_terrain *terrains = lm_allocate(set->allocator, (size_t)room, sizeof *terrains, error);
    const int32_t count = terrains ? loam_terrain_list(set->world, terrains, room) : 0;
    set->has_current_terrains =
        terrains && add_new_terrains(set, terrains, MIN(count, room), error) && refresh_terrains(set, error);
    set->world_revision = revision;
    lm_release(set->allocator, terrains);
    return set->has_current_terrains;
}

static tracked_chunk *add_chunk(loam_colliders *set, tracked_terrain *land, loam_chunk_key key, loam_error *error)
{
    assert(!key_map_find(land->chunks, key));
    const bool has_room = lm_key_map_reserve(set->allocator, &land->chunks, 1, error);
    tracked_chunk *made = has_room ? lm_allocate(set->allocator, 1, sizeof *made, error) : NULL;
    if (made) {
        *made = (tracked_chunk){.key = key, .ground = NO_COLLIDER, .scatter = NO_COLLIDER};
        lm_key_map_add(land->chunks, made);
    }
    return made;
}

static bool fail_too_many_chunks(const loam_colliders *set, loam_error *error)
{
    return FAIL(error, LOAM_ERROR_ARGUMENT,
                "collision is wanted in more than %d chunks; use a smaller radius, or raise max_chunks",
                set->desc.max_chunks);
}

// Whether a failure needs no report: pending ground will arrive, and a terrain that another thread has just freed is
// dropped by the next update.
static bool is_transient(const loam_error *failure)
{
    return failure->code == LOAM_ERROR_PENDING || failure->code == LOAM_ERROR_TERRAIN;
}

// Marks a chunk as wanted if it is near enough, and above level 0 does the same for the children of a chunk that may
// have a surface. `radius` is the interest's own, and `nearby->radius` includes the hysteresis margin.
static bool want_chunk(loam_colliders *set, tracked_terrain *land, const nearby_chunks *nearby, double radius,
                       loam_chunk_key key, loam_error *error)
{
    tracked_chunk *found = key_map_find(land->chunks, key);
    if (!(lm_nearby_chunk_distance(nearby, key) <= (found ? nearby->radius : radius))) {
        return true;
    }
    if ((!found || found->last_wanted != set->updates) && set->wanted_count++ >= set->desc.max_chunks) {
        return fail_too_many_chunks(set, error);
    }
    found = found ? found : add_chunk(set, land, key, error);
    if (!found) {
        return false;
    }
    found->last_wanted = set->updates;
    if (key.level > 0 && !chunk_is_current(land, found)) {
        loam_error failure;
        found->is_current = land->source.kind->is_blank(&land->source, key, &found->is_blank, &failure);
        found->revision = land->source.info.revision;
        if (!found->is_current && !is_transient(&failure)) {
            return pass_error(error, &failure);
        }
    }
    bool done = true;
    for (int32_t i = 0; done && key.level > 0 && found->is_current && !found->is_blank && i < 8; i++) {
        done = want_chunk(set, land, nearby, radius, child_key(key, i), error);
    }
    return done;
}

static bool want_chunks_near(loam_colliders *set, tracked_terrain *land, loam_interest sphere, loam_error *error)
{
    const loam_terrain_info *info = &land->source.info;
    const loam_interest widened = {sphere.position, sphere.radius + hysteresis_margin(info)};
    nearby_chunks nearby = lm_nearby_chunks_begin(info, widened, lm_level_for_sphere(info, sphere.radius));
    bool done = !is_too_wide(set, &nearby) || fail_too_many_chunks(set, error);
    for (loam_chunk_key key; done && lm_nearby_chunks_next(&nearby, &key);) {
        done = want_chunk(set, land, &nearby, sphere.radius, key, error);
    }
    return done;
}

static bool drop_unwanted(loam_colliders *set, tracked_terrain *land, loam_error *error)
{
    size_t wanted = 0;
    tracked_chunk *each = NULL;
    FOR_EACH_IN_MAP (each, land->chunks) {
        wanted += each->last_wanted == set->updates;
    }
    if (!land->chunks || wanted == land->chunks->count) {
        return true;
    }
    key_map *kept = lm_key_map_create(set->allocator, wanted, error);
    if (!kept) {
        return false;
    }
    FOR_EACH_IN_MAP (each, land->chunks) {
        if (each->last_wanted == set->updates) {
            lm_key_map_add(kept, each);
        } else {
            drop_chunk(set, each);
        }
    }
    lm_release(set->allocator, land->chunks);
    land->chunks = kept;
    return true;
}

static bool rebuild(loam_colliders *set, const collider_source *source, const chunk_footprint *footprint,
                    tracked_chunk *stale, loam_error *error)
{
    assert(stale->key.level == 0);
    owned_collider *ground = NULL, *scatter = NULL;
    if (!lm_collider_pool_reserve(&set->pool, 2, error) || !source->kind->make(source, footprint, &ground, error) ||
        !lm_collider_of_scatter(source, footprint, &scatter, error)) {
        loam_collider_destroy(ground ? &ground->collider : NULL);
        return false;
    }
    lm_collider_pool_put(&set->pool, &stale->ground, ground);
    lm_collider_pool_put(&set->pool, &stale->scatter, scatter);
    return true;
}

// Rebuilds a chunk's colliders if what they were built from has changed. The tests run from the cheapest to the
// dearest: the terrain's revision, the revisions of the chunks around, and then a hash of the inputs. A chunk whose
// ground is not in memory stays out of date until a later update.
static bool refresh_chunk(loam_colliders *set, const collider_source *source, tracked_chunk *each, loam_error *error)
{
    const loam_terrain_info *info = &source->info;
    if (each->is_current && each->revision == info->revision) {
        return true;
    }
    each->is_current = false;
    uint64_t newest, own, input_hash;
    if (!lm_newest_revision(set->world, source->terrain, info, each->key, source_needs_rim(source), &newest, error)) {
        return false;
    }
    if (newest > each->revision || each->settings != source->settings_and_biomes) {
        const chunk_footprint footprint = lm_chunk_footprint(info, each->key);
        if (!lm_collider_source_is_ready(source, &footprint)) {
            return true;
        }
        if (!lm_newest_revision(set->world, source->terrain, info, each->key, false, &own, error) ||
            !lm_collider_hash_surroundings(source, &footprint, &input_hash, error)) {
            return false;
        }
        input_hash = hash_mix(input_hash, own);
        if (input_hash != each->input_hash && !rebuild(set, source, &footprint, each, error)) {
            return false;
        }
        each->input_hash = input_hash;
    }
    each->revision = info->revision;
    each->settings = source->settings_and_biomes;
    each->is_current = true;
    return true;
}

// A chunk that cannot be read does not keep the others from being built.
static bool refresh_chunks(loam_colliders *set, const tracked_terrain *land, loam_error *error)
{
    bool done = true;
    tracked_chunk *each = NULL;
    FOR_EACH_IN_MAP (each, land->chunks) {
        loam_error failure;
        if (each->key.level == 0 && !refresh_chunk(set, &land->source, each, &failure) && !is_transient(&failure)) {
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
        if (!is_valid_sphere(interests[i])) {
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
    lm_collider_pool_begin_update(&colliders->pool);
    colliders->updates++;
    colliders->wanted_count = 0;
    bool done = track_terrains(colliders, error);
    for (int32_t i = 0; done && i < count; i++) {
        const rect_entry *entry = NULL;
        FOR_EACH_IN_TREE (entry, colliders->terrain_tree, rect_meets_sphere, &interests[i]) {
            done = done && want_chunks_near(colliders, &colliders->terrains[entry->item], interests[i], error);
        }
    }
    const bool is_planned = done;
    for (size_t i = 0; is_planned && i < colliders->terrain_count; i++) {
        tracked_terrain *land = &colliders->terrains[i];
        done = drop_unwanted(colliders, land, error) && refresh_chunks(colliders, land, error) && done;
    }
    return done;
}

uint64_t loam_colliders_get_revision(const loam_colliders *colliders)
{
    return colliders ? colliders->pool.revision : 0;
}

int32_t loam_colliders_list_changes(const loam_colliders *colliders, uint64_t since, loam_collider_change *changes,
                                    int32_t capacity)
{
    return colliders ? lm_collider_pool_changes(&colliders->pool, since, changes, changes ? capacity : 0) : 0;
}

const loam_collider *loam_colliders_get(const loam_colliders *colliders, int32_t id)
{
    const bool is_known = colliders && id >= 0 && (size_t)id < colliders->pool.count;
    const owned_collider *held = is_known ? colliders->pool.entries[id].held : NULL;
    return held ? &held->collider : NULL;
}
