// A ray against one heightfield, in terrain-local space.
#pragma once

#include "runtime/surface.h"

/// The direction has unit length. Only hits from `near` to `far` count, and either may be infinite.
typedef struct local_ray {
    loam_vec3 origin, direction;
    double near, far;
} local_ray;

typedef struct local_hit {
    double distance;
    cell_place place;
} local_hit;

loam_status lm_walk_ray(reader *scope, const terrain *land, const local_ray *ray, local_hit *hit, loam_error *error);

static inline local_ray ray_to_local(const placement *placed, loam_vec3 origin, loam_vec3 direction)
{
    const loam_transform *transform = &placed->transform;
    local_ray ray = {.origin = vec3_subtract(origin, transform->position), .direction = direction};
    if (placed->is_turned) {
        ray.origin = direction_to_local(transform, ray.origin);
        ray.direction = direction_to_local(transform, direction);
    }
    return ray;
}
