// A terrain's properties, together with the transform between its local space and the world.
#pragma once

#include "base/epoch.h"
#include "base/maths/maths.h"
#include <loam/terrain.h>

/// Immutable once published. A commit replaces the whole struct, so that readers need no lock.
typedef struct placement {
    retiree retiree;
    loam_transform transform;
    bool is_turned; ///< Rotated in any way.
    bool is_tilted; ///< Its y axis is not the world's.
    loam_properties properties;
} placement;

static inline loam_vec3 direction_to_world(const loam_transform *transform, loam_vec3 local)
{
    return vec3_add(vec3_add(vec3_scale(transform->x_axis, local.x), vec3_scale(transform->y_axis, local.y)),
                    vec3_scale(transform->z_axis, local.z));
}

static inline loam_vec3 direction_to_local(const loam_transform *transform, loam_vec3 world)
{
    return (loam_vec3){vec3_dot(transform->x_axis, world), vec3_dot(transform->y_axis, world),
                       vec3_dot(transform->z_axis, world)};
}

/// Checks and copies properties, or takes the defaults for NULL, and computes the transform. Free it with lm_release.
placement *lm_placement_create(const loam_allocator *allocator, const loam_properties *properties, loam_error *error);

/// The local bounding rectangle of a world rectangle, taken at the height of the terrain's origin.
loam_rect lm_area_to_local(const loam_transform *transform, loam_rect area);
