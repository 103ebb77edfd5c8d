// Frustum culling of a terrain's bounding boxes, as LOD selection applies it to patches.
#pragma once

#include <loam/detail.h>

#include "base/maths/maths.h"

/// Whether a terrain-local box lies wholly outside any of the world-space planes. The test is conservative: a box that
/// lies just beyond a corner of the frustum may be kept.
static inline bool box_is_culled(loam_box box, const loam_transform *transform, const loam_plane *planes, int32_t count)
{
    const loam_vec3 half = vec3_scale(vec3_subtract(box.max, box.min), 0.5);
    const loam_vec3 centre = loam_to_world(transform, vec3_add(box.min, half));
    for (int32_t i = 0; i < count; i++) {
        const loam_plane plane = planes[i];
        const double radius = half.x * fabs(vec3_dot(plane.normal, transform->x_axis)) +
                              half.y * fabs(vec3_dot(plane.normal, transform->y_axis)) +
                              half.z * fabs(vec3_dot(plane.normal, transform->z_axis));
        if (vec3_dot(plane.normal, centre) + plane.offset < -radius) {
            return true;
        }
    }
    return false;
}
