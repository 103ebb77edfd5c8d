// loam_terrain_get_extremes: a heightfield's lowest and highest samples, by branch and bound down the min/max tree.
#include <loam/terrain.h>

#include "base/error.h"
#include "heightfield/height_chunk.h"
#include "world/terrain.h"

#include <assert.h>

typedef struct extreme_search {
    const terrain *land;
    float sign; ///< 1 for the highest, -1 for the lowest.
    bool found;
    float best; ///< The best height so far, times the sign.
    loam_vec3 local;
} extreme_search;

static bool search_chunk(extreme_search *search, loam_chunk_key key, loam_error *error)
{
    assert(key.level == 0);
    const grid *shape = &search->land->grid;
    reader scope = reader_begin(search->land->world);
    const height_chunk *ground = as_heights(terrain_chunk(&scope, search->land, key, error));
    const uint8_t *holes = ground ? ground->planes[LOAM_CHANNEL_HOLE] : NULL;
    // Samples past the terrain's edge repeat earlier ones, so they never replace the best.
    for (int32_t i = 0; ground && i < CHUNK_SAMPLES; i++) {
        if (!(holes && holes[i]) && (!search->found || search->sign * ground->heights[i] > search->best)) {
            const int32_t x = key.x * CHUNK_CELLS + i % CHUNK_SIDE;
            const int32_t z = key.z * CHUNK_CELLS + i / CHUNK_SIDE;
            search->found = true;
            search->best = search->sign * ground->heights[i];
            search->local = (loam_vec3){shape->corner.x + x * shape->cell.x, ground->heights[i],
                                        shape->corner.z + z * shape->cell.z};
        }
    }
    reader_end(&scope);
    return ground != NULL;
}

// For each of a node's four children, the best value that any of its samples could have.
static bool bound_children(const extreme_search *search, loam_chunk_key key, float *bounds, loam_error *error)
{
    reader scope = reader_begin(search->land->world);
    region_slots *slots = NULL;
    const bool done = lm_slots_find(&scope, search->land, child_key(key, 0), &slots, error);
    for (int32_t i = 0; i < 4; i++) {
        const height_range range = lm_slot_range(search->land, slots, child_key(key, i));
        bounds[i] = range.low > range.high ? -INFINITY : search->sign > 0 ? range.high : -range.low;
    }
    reader_end(&scope);
    return done;
}

// Visits the most promising child first, and stops when no other can beat the best sample so far.
static bool search_node(extreme_search *search, loam_chunk_key key, loam_error *error)
{
    if (key.level == 0) {
        return search_chunk(search, key, error);
    }
    float bounds[4];
    bool done = bound_children(search, key, bounds, error);
    while (done) {
        int32_t best_child = 0;
        for (int32_t i = 1; i < 4; i++) {
            best_child = bounds[i] > bounds[best_child] ? i : best_child;
        }
        if (bounds[best_child] <= (search->found ? search->best : -INFINITY)) {
            break;
        }
        bounds[best_child] = -INFINITY;
        done = search_node(search, child_key(key, best_child), error);
    }
    return done;
}

static bool find_extreme(const terrain *land, float sign, loam_vec3 *point, loam_error *error)
{
    extreme_search search = {.land = land, .sign = sign};
    if (land->grid.domain == LOAM_DOMAIN_ENDLESS) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "endless land has no lowest or highest point");
    }
    if (!search_node(&search, (loam_chunk_key){.level = land->levels - 1}, error)) {
        return false;
    }
    if (!search.found) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the terrain is all holes, so it has no lowest or highest point");
    }
    const loam_transform transform = lm_terrain_transform(land);
    if (point) {
        *point = loam_to_world(&transform, search.local);
    }
    return true;
}

bool loam_terrain_get_extremes(const loam_world *world, loam_terrain handle, loam_vec3 *lowest, loam_vec3 *highest,
                               loam_error *error)
{
    terrain *land = lm_terrain_acquire(world, handle, error);
    const bool done = land && lm_terrain_is(land, LOAM_KIND_HEIGHTFIELD, error) &&
                      find_extreme(land, -1, lowest, error) && find_extreme(land, 1, highest, error);
    lm_terrain_release(land);
    return done;
}
