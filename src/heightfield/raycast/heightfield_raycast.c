// Chooses how a ray is cast. A vertical ray looks up its one cell, and any other searches the min/max tree. A query
// that never waits continues on coarser levels where full detail is not in memory.
#include "heightfield/raycast/heightfield_raycast.h"

#include "heightfield/query/cell_batch.h"

#include <assert.h>

_Static_assert((int)MOST_PACKET_RAYS <= (int)MOST_CELLS, "the cells under a batch of rays are found together");

static inline bool is_vertical(const local_ray *ray)
{
    return fabs(ray->direction.x) < NEGLIGIBLE && fabs(ray->direction.z) < NEGLIGIBLE;
}

// Sets the distance at which a vertical ray meets ground of that height, and returns whether that is in its range.
static inline bool vertical_hit_is_in_range(const local_ray *ray, double height, local_hit *hit)
{
    hit->distance = (height - ray->origin.y) / ray->direction.y + 0.0;
    return hit->distance >= ray->near && hit->distance <= ray->far;
}

// A vertical ray can hit only one point, which is found exactly as a height query finds it.
static loam_status cast_vertical_ray(query_context *query, const terrain *land, const local_ray *ray, local_hit *hit)
{
    if (!locate_cell(&land->grid, ray->origin.x, ray->origin.z, false, &hit->place)) {
        return LOAM_NO_GROUND;
    }
    const loam_status status = lm_surface_resolve(&query->scope, land, &hit->place, &query->error);
    if (status == LOAM_NO_GROUND || status == LOAM_FAILED) {
        return status;
    }
    const double height = height_in_cell(cell_heights(&hit->place), hit->place.u, hit->place.v);
    return vertical_hit_is_in_range(ray, height, hit) ? status
           : status == LOAM_COARSE                    ? LOAM_COARSE_MISS
                                                      : LOAM_NO_GROUND;
}

static loam_status search_level(query_context *query, const terrain *land, const local_ray *ray, int32_t level,
                                local_hit *hit)
{
    assert(level >= 0 && level < land->levels && !is_vertical(ray));
    const tree_reader tree = {land, query, query->scope.never_waits};
    return BEST_KERNEL(lm_search_ray)(&tree, level, ray, hit);
}

// Where the search changes to a coarser level, that level's ground may be higher, and the ray would pass under it
// through the gap. This tests whether the ray starts below the ground of `level`, and fails where that is not in
// memory.
static loam_status test_start_below_level(const terrain *land, const local_ray *ray, int32_t level, local_hit *hit,
                                          loam_error *error)
{
    const grid shape = level_grid(&land->grid, level);
    const loam_vec3 point = vec3_add(ray->origin, vec3_scale(ray->direction, ray->near + 1e-6));
    if (!locate_cell(&shape, point.x, point.z, true, &hit->place)) {
        return LOAM_NO_GROUND;
    }
    hit->place.level = level;
    hit->place.ground = as_heights(lm_resident_chunk(land, chunk_of_cell(&hit->place), error));
    if (!hit->place.ground) {
        return LOAM_FAILED;
    }
    return point.y < height_in_cell(cell_heights(&hit->place), hit->place.u, hit->place.v) ? LOAM_EXACT
                                                                                           : LOAM_NO_GROUND;
}

// Continues from where full detail ran out, on ever coarser levels.
static loam_status search_coarser_levels(query_context *query, const terrain *land, const local_ray *ray,
                                         local_hit *hit)
{
    local_ray rest = *ray;
    loam_status status = LOAM_FAILED;
    for (int32_t level = 1; status == LOAM_FAILED && level < land->levels; level++) {
        rest.near = hit->distance;
        status =
            rest.near > ray->near ? test_start_below_level(land, &rest, level, hit, &query->error) : LOAM_NO_GROUND;
        if (status == LOAM_NO_GROUND) {
            status = search_level(query, land, &rest, level, hit);
        }
    }
    return status == LOAM_EXACT ? LOAM_COARSE : status == LOAM_NO_GROUND ? LOAM_COARSE_MISS : status;
}

loam_status lm_heightfield_cast_ray(query_context *query, const terrain *land, const local_ray *ray, local_hit *hit)
{
    if (is_vertical(ray)) {
        return cast_vertical_ray(query, land, ray, hit);
    }
    const loam_status status = search_level(query, land, ray, 0, hit);
    return status == LOAM_FAILED && query->scope.never_waits ? search_coarser_levels(query, land, ray, hit) : status;
}

// Casts the vertical rays with the given indices together.
static void cast_vertical_rays(const terrain *land, const local_ray *rays, const int32_t *indices, int32_t count,
                               local_hit *hits, loam_status *statuses)
{
    loam_vec2 points[MOST_PACKET_RAYS] = {0};
    found_cells found;
    for (int32_t i = 0; i < count; i++) {
        points[i] = (loam_vec2){rays[indices[i]].origin.x, rays[indices[i]].origin.z};
    }
    BEST_KERNEL(lm_find_cells)(land, (loam_vec3){0}, points, (size_t)count, &found);
    for (int32_t i = 0; i < count; i++) {
        local_hit *hit = &hits[indices[i]];
        hit->place = found_place(&found, (size_t)i);
        statuses[indices[i]] = !found.grounds[i]                                                    ? LOAM_FAILED
                               : vertical_hit_is_in_range(&rays[indices[i]], found.heights[i], hit) ? LOAM_EXACT
                                                                                                    : LOAM_NO_GROUND;
    }
}

void lm_heightfield_cast_packet(const terrain *land, const local_ray *rays, int32_t count, local_hit *hits,
                                loam_status *statuses)
{
    assert(count >= 0 && count <= MOST_PACKET_RAYS);
    int32_t slanting[MOST_PACKET_RAYS], vertical[MOST_PACKET_RAYS], slanting_count = 0, vertical_count = 0;
    for (int32_t i = 0; i < count; i++) {
        if (is_vertical(&rays[i])) {
            vertical[vertical_count++] = i;
        } else {
            slanting[slanting_count++] = i;
        }
    }
    if (slanting_count > 0) {
        BEST_KERNEL(lm_search_rays)(land, rays, slanting, slanting_count, hits, statuses);
    }
    if (vertical_count > 0) {
        cast_vertical_rays(land, rays, vertical, vertical_count, hits, statuses);
    }
}
