// The lowest and highest samples, by branch and bound down the min/max tree.
#include "base/error.h"
#include "heightfield/height_chunk.h"
#include "world/terrain.h"

typedef struct search {
    const terrain *land;
    float sign; ///< 1 for the highest, -1 for the lowest.
    bool found;
    float best; ///< Times the sign.
    loam_vec3 local;
} search;

static bool search_chunk(search *hunt, loam_chunk_key key, loam_error *error)
{
    const grid *shape = &hunt->land->grid;
    reader scope = reader_begin(hunt->land->world);
    const height_chunk *ground = as_heights(terrain_chunk(&scope, hunt->land, key, error));
    const uint8_t *holes = ground ? ground->planes[LOAM_CHANNEL_HOLE] : NULL;
    // Samples past the terrain's edge repeat earlier ones, and so never beat them.
    for (int32_t i = 0; ground && i < CHUNK_SAMPLES; i++) {
        if (!(holes && holes[i]) && (!hunt->found || hunt->sign * ground->heights[i] > hunt->best)) {
            const int32_t x = key.x * CHUNK_CELLS + i % CHUNK_SIDE;
            const int32_t z = key.z * CHUNK_CELLS + i / CHUNK_SIDE;
            hunt->found = true;
            hunt->best = hunt->sign * ground->heights[i];
            hunt->local = (loam_vec3){shape->corner.x + x * shape->cell.x, ground->heights[i],
                                      shape->corner.z + z * shape->cell.z};
        }
    }
    reader_end(&scope);
    return ground != NULL;
}

static bool bound_children(const search *hunt, loam_chunk_key key, float *bounds, loam_error *error)
{
    reader scope = reader_begin(hunt->land->world);
    region_slots *slots = NULL;
    const bool done = lm_slots_find(&scope, hunt->land, child_key(key, 0), &slots, error);
    for (int32_t i = 0; i < 4; i++) {
        const height_range range = lm_slot_range(hunt->land, slots, child_key(key, i));
        bounds[i] = range.low > range.high ? -INFINITY : hunt->sign > 0 ? range.high : -range.low;
    }
    reader_end(&scope);
    return done;
}

static bool search_node(search *hunt, loam_chunk_key key, loam_error *error)
{
    if (key.level == 0) {
        return search_chunk(hunt, key, error);
    }
    float bounds[4];
    bool done = bound_children(hunt, key, bounds, error);
    while (done) {
        int32_t likeliest = 0;
        for (int32_t i = 1; i < 4; i++) {
            likeliest = bounds[i] > bounds[likeliest] ? i : likeliest;
        }
        if (bounds[likeliest] <= (hunt->found ? hunt->best : -INFINITY)) {
            break;
        }
        bounds[likeliest] = -INFINITY;
        done = search_node(hunt, child_key(key, likeliest), error);
    }
    return done;
}

static bool find_extreme(const terrain *land, float sign, loam_vec3 *point, loam_error *error)
{
    search hunt = {.land = land, .sign = sign};
    if (land->grid.domain == LOAM_DOMAIN_ENDLESS) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "endless land has no lowest or highest point");
    }
    if (!search_node(&hunt, (loam_chunk_key){.level = land->levels - 1}, error)) {
        return false;
    }
    if (!hunt.found) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the terrain is all holes, so it has no lowest or highest point");
    }
    const loam_transform transform = lm_terrain_transform(land);
    if (point) {
        *point = loam_to_world(&transform, hunt.local);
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
