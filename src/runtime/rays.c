// Rays and sight lines in world space.
#include "runtime/asking.h"
#include "runtime/ray_walk.h"

/// Metres at each end of a sight line that are not tested.
#define SIGHT_MARGIN 1e-3

static loam_hit no_hit(loam_status status)
{
    return (loam_hit){.status = status, .distance = NAN, .point = {NAN, NAN, NAN}, .normal = {NAN, NAN, NAN}};
}

static bool unit_direction(loam_vec3 direction, loam_vec3 *unit)
{
    double square = vec3_dot(direction, direction);
    if (!(square > 1e-200 && square < 1e200)) {
        const double largest = MAX(MAX(fabs(direction.x), fabs(direction.y)), fabs(direction.z));
        direction = (loam_vec3){direction.x / largest, direction.y / largest, direction.z / largest};
        square = vec3_dot(direction, direction);
    }
    *unit = vec3_scale(direction, 1 / sqrt(square));
    return !isnan(square);
}

static loam_hit cast(asking *ask, loam_ray ray)
{
    loam_vec3 direction;
    if (!unit_direction(ray.direction, &direction) || !vec3_is_finite(ray.origin) || !(ray.max_distance >= 0)) {
        lm_error_set(&ask->error, LOAM_ERROR_ARGUMENT,
                     "a ray needs a finite origin, a finite direction that is not zero, and a range of 0 or more");
        return no_hit(asking_failed(ask));
    }
    loam_hit nearest = no_hit(LOAM_NO_GROUND);
    bool is_in_doubt = false;
    for (int32_t i = 0; i < ask->count; i++) {
        const terrain *land = ask->terrains[i];
        const placement *placed = land->placement;
        local_ray local = ray_to_local(placed, ray.origin, direction);
        local.far = has_ground(nearest.status) ? nearest.distance : ray.max_distance;
        local_hit hit;
        const loam_status status = cast_on_terrain(&ask->scope, land, &local, &hit, &ask->error);
        if (status == LOAM_FAILED) {
            return no_hit(asking_failed(ask));
        }
        // Coarse ground that was missed might have been hit at full detail.
        is_in_doubt = is_in_doubt || status == LOAM_COARSE_MISS;
        if (has_ground(status) && !(hit.distance >= nearest.distance)) {
            const loam_vec3 normal = hit_normal(land, &hit);
            nearest = (loam_hit){.status = status,
                                 .terrain = {land->id},
                                 .distance = hit.distance,
                                 .point = vec3_add(ray.origin, vec3_scale(direction, hit.distance)),
                                 .normal = placed->is_turned ? direction_to_world(&placed->transform, normal) : normal};
        }
    }
    if (is_in_doubt) {
        nearest.status = has_ground(nearest.status) ? LOAM_COARSE : LOAM_COARSE_MISS;
    }
    return nearest;
}

// One ray can load a thousand chunks, so a reader ends after any that has loaded some.
void loam_cast_rays(const loam_world *world, loam_terrain handle, const loam_ray *rays, size_t count, loam_hit *hits)
{
    for (size_t i = 0; i < count;) {
        asking ask;
        const bool can_ask = asking_begin(&ask, world, handle);
        for (const size_t end = MIN(count, i + QUESTIONS_PER_READER); i < end && !(can_ask && ask.scope.has_loaded);
             i++) {
            hits[i] = can_ask ? cast(&ask, rays[i]) : no_hit(LOAM_FAILED);
        }
        if (can_ask) {
            asking_end(&ask);
        }
    }
}

loam_hit loam_cast_ray(const loam_world *world, loam_terrain handle, loam_ray ray)
{
    loam_hit hit;
    loam_cast_rays(world, handle, &ray, 1, &hit);
    return hit;
}

static loam_status look_along(asking *ask, loam_segment line)
{
    const loam_vec3 span = vec3_subtract(line.to, line.from);
    const double length = vec3_length(span);
    if (!isfinite(length)) {
        lm_error_set(&ask->error, LOAM_ERROR_ARGUMENT, "a sight line needs two finite ends");
        return asking_failed(ask);
    }
    loam_status clear = LOAM_NO_GROUND;
    for (int32_t i = 0; i < ask->count && length > 2 * SIGHT_MARGIN; i++) {
        local_ray local = ray_to_local(ask->terrains[i]->placement, line.from, vec3_scale(span, 1 / length));
        local.near = SIGHT_MARGIN;
        local.far = length - SIGHT_MARGIN;
        local_hit hit;
        const loam_status status = cast_on_terrain(&ask->scope, ask->terrains[i], &local, &hit, &ask->error);
        if (has_ground(status) || status == LOAM_FAILED) {
            return status == LOAM_FAILED ? asking_failed(ask) : status;
        }
        clear = status == LOAM_COARSE_MISS ? status : clear;
    }
    return clear;
}

void loam_sight_lines(const loam_world *world, loam_terrain handle, const loam_segment *lines, size_t count,
                      loam_status *statuses)
{
    for (size_t i = 0; i < count;) {
        asking ask;
        const bool can_ask = asking_begin(&ask, world, handle);
        for (const size_t end = MIN(count, i + QUESTIONS_PER_READER); i < end && !(can_ask && ask.scope.has_loaded);
             i++) {
            statuses[i] = can_ask ? look_along(&ask, lines[i]) : LOAM_FAILED;
        }
        if (can_ask) {
            asking_end(&ask);
        }
    }
}

bool loam_can_see(const loam_world *world, loam_terrain handle, loam_vec3 from, loam_vec3 to)
{
    loam_status status = LOAM_FAILED;
    loam_sight_lines(world, handle, &(loam_segment){from, to}, 1, &status);
    return status == LOAM_NO_GROUND || status == LOAM_COARSE_MISS;
}
