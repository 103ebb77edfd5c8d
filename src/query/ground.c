// The public queries for heights, normals and slopes, in world space, singly and in batches.
#include "query/ground.h"

#include <assert.h>

// Uses the kind's direct lookup where it has one and the terrain is upright, and otherwise casts a vertical ray.
static loam_status find_on_terrain(query_context *query, loam_vec2 point, bool clamp, found_ground *found)
{
    const placement *placed = found->placed;
    const double level = placed->transform.position.y;
    local_ray ray = ray_to_local(placed, (loam_vec3){point.x, level, point.z}, (loam_vec3){0, -1, 0});
    const kind_queries *kind = queries_of(found->land);
    if (placed->is_tilted || !kind->find_ground) {
        ray.near = -INFINITY;
        ray.far = INFINITY;
        local_hit hit = {0};
        const loam_status status = kind->cast_ray(query, found->land, &ray, &hit);
        found->place = hit.place;
        found->face = hit.normal;
        found->local = vec3_add(ray.origin, vec3_scale(ray.direction, hit.distance));
        found->height = level - hit.distance;
        // Endless ground has no top to start the ray from, so its height is defined as that of the ground within
        // LOAM_RAY_REACH of the origin, and a ray that gave up means no ground. A coarse miss is a failure whose error
        // says that the ground is pending.
        return status == LOAM_COARSE_MISS ? LOAM_FAILED : status == LOAM_GAVE_UP ? LOAM_NO_GROUND : status;
    }
    double height = NAN;
    const loam_status status = kind->find_ground(query, (loam_vec2){ray.origin.x, ray.origin.z}, clamp, found, &height);
    found->height = level + height;
    return status;
}

loam_status lm_find_ground(query_context *query, loam_vec2 point, bool clamp, found_ground *found)
{
    if (!isfinite(point.x + point.z)) {
        lm_error_set(&query->error, LOAM_ERROR_ARGUMENT, "the x and z of a query must be finite");
        return query_failed(query);
    }
    query_select_at(query, (loam_vec3){point.x, 0, point.z});
    loam_status best = LOAM_NO_GROUND;
    for (int32_t i = 0; i < query->count; i++) {
        found_ground here = {.land = query->terrains[i], .placed = query->terrains[i]->placement};
        const loam_status status = find_on_terrain(query, point, clamp && !query->is_whole_world, &here);
        if (status == LOAM_FAILED) {
            return query_failed(query);
        }
        if (loam_has_ground(status) && (!loam_has_ground(best) || here.height > found->height)) {
            *found = here;
        }
        // If any terrain answered from coarse ground, which one is the highest is uncertain, so LOAM_COARSE stays.
        best = status == LOAM_NO_GROUND || best == LOAM_COARSE ? best : status;
    }
    return best;
}

static loam_ground ground_at(query_context *query, loam_vec2 point, bool clamp)
{
    found_ground found;
    const loam_status status = lm_find_ground(query, point, clamp, &found);
    if (!loam_has_ground(status)) {
        return no_ground(status);
    }
    loam_vec3 normal;
    const loam_status normal_status = queries_of(found.land)->smooth_normal(query, &found, &normal);
    if (normal_status == LOAM_FAILED) {
        return no_ground(query_failed(query));
    }
    loam_ground ground = describe_ground(found.land, found.placed, (loam_vec3){point.x, found.height, point.z}, normal);
    ground.status = MAX(status, normal_status);
    return ground;
}

loam_ground lm_exact_ground(const loam_world *world, loam_terrain handle, loam_vec2 point, loam_error *error)
{
    assert(world);
    query_context query;
    loam_ground ground = no_ground(LOAM_FAILED);
    if (query_begin(&query, world, handle)) {
        query.scope.never_waits = false;
        ground = ground_at(&query, point, false);
        query_end(&query);
    }
    if (ground.status == LOAM_FAILED) {
        pass_error(error, &query.error);
    }
    return ground;
}

bool loam_ground_is_ready(const loam_world *world, loam_terrain handle, double x, double z)
{
    query_context query;
    if (!query_begin(&query, world, handle)) {
        return false;
    }
    query.scope.never_waits = true;
    const loam_status status = ground_at(&query, (loam_vec2){x, z}, false).status;
    query_end(&query);
    return status == LOAM_EXACT || status == LOAM_NO_GROUND;
}

static void grounds_at(const loam_world *world, loam_terrain handle, const loam_vec2 *points, size_t count, bool clamp,
                       loam_ground *grounds)
{
    for (size_t first = 0; first < count; first += QUERIES_PER_READER) {
        query_context query;
        bool is_begun = query_begin(&query, world, handle);
        for (size_t i = first; i < MIN(count, first + QUERIES_PER_READER); i++) {
            is_begun = is_begun && query_refresh(&query, handle);
            grounds[i] = is_begun ? ground_at(&query, points[i], clamp) : no_ground(LOAM_FAILED);
        }
        if (is_begun) {
            query_end(&query);
        }
    }
}

void loam_grounds_at(const loam_world *world, loam_terrain handle, const loam_vec2 *points, size_t count,
                     loam_ground *grounds)
{
    grounds_at(world, handle, points, count, false, grounds);
}

static loam_ground one_ground(const loam_world *world, loam_terrain handle, loam_vec2 point, bool clamp)
{
    loam_ground ground;
    grounds_at(world, handle, &point, 1, clamp, &ground);
    return ground;
}

loam_ground loam_ground_at(const loam_world *world, loam_terrain handle, double x, double z)
{
    return one_ground(world, handle, (loam_vec2){x, z}, false);
}

loam_vec3 loam_normal_at(const loam_world *world, loam_terrain handle, double x, double z)
{
    return one_ground(world, handle, (loam_vec2){x, z}, true).normal;
}

double loam_slope_at(const loam_world *world, loam_terrain handle, double x, double z)
{
    return one_ground(world, handle, (loam_vec2){x, z}, true).slope;
}

static double height_at(query_context *query, loam_vec2 point)
{
    found_ground found;
    return loam_has_ground(lm_find_ground(query, point, true, &found)) ? found.height : NAN;
}

void loam_heights_at(const loam_world *world, loam_terrain handle, const loam_vec2 *points, size_t count,
                     double *heights)
{
    for (size_t first = 0; first < count; first += QUERIES_PER_READER) {
        const size_t end = MIN(count, first + QUERIES_PER_READER);
        query_context query;
        bool is_begun = query_begin(&query, world, handle);
        const placement *placed = is_begun && !query.is_whole_world ? query.terrains[0]->placement : NULL;
        // The fast path answers for resident ground on one unrotated terrain, and leaves NaN for the general path.
        const bool has_fast_path =
            count > 1 && placed && !placed->is_turned && queries_of(query.terrains[0])->resident_heights;
        if (has_fast_path) {
            queries_of(query.terrains[0])
                ->resident_heights(query.terrains[0], placed->transform.position, points + first, end - first,
                                   heights + first);
        }
        for (size_t i = first; i < end; i++) {
            if (!has_fast_path || isnan(heights[i])) {
                is_begun = is_begun && query_refresh(&query, handle);
                heights[i] = is_begun ? height_at(&query, points[i]) : NAN;
            }
        }
        if (is_begun) {
            query_end(&query);
        }
    }
}

double loam_height_at(const loam_world *world, loam_terrain handle, double x, double z)
{
    double height = NAN;
    loam_heights_at(world, handle, &(loam_vec2){x, z}, 1, &height);
    return height;
}

loam_vec3 loam_drop(const loam_world *world, loam_terrain handle, double x, double z, double offset)
{
    return (loam_vec3){x, loam_height_at(world, handle, x, z) + offset, z};
}
