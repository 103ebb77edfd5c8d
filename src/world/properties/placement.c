#include "world/properties/placement.h"

#include "base/fields/fields.h"
#include "base/maths/rect.h"
#include "world/chunk/grid.h"

static void rotate_in_plane(double *a, double *b, double degrees)
{
    const double sine = lm_sin_degrees(degrees);
    const double cosine = lm_cos_degrees(degrees);
    const double turned = *a * cosine - *b * sine;
    *b = *a * sine + *b * cosine;
    *a = turned;
}

static loam_vec3 rotated(loam_vec3 axis, loam_vec3 degrees)
{
    rotate_in_plane(&axis.x, &axis.y, degrees.z);
    rotate_in_plane(&axis.y, &axis.z, degrees.x);
    rotate_in_plane(&axis.z, &axis.x, degrees.y);
    return axis;
}

placement *lm_placement_create(const loam_allocator *allocator, const loam_properties *properties, loam_error *error)
{
    placement *placed = lm_allocate_zeroed(allocator, 1, sizeof *placed, error);
    if (!placed || !lm_options_accept(loam_properties_fields(), properties, &placed->properties,
                                      "loam_properties_defaults", error)) {
        lm_release(allocator, placed);
        return NULL;
    }
    const loam_vec3 degrees = placed->properties.rotation;
    const loam_transform transform = {placed->properties.position, rotated((loam_vec3){1, 0, 0}, degrees),
                                      rotated((loam_vec3){0, 1, 0}, degrees), rotated((loam_vec3){0, 0, 1}, degrees)};
    placed->transform = transform;
    placed->is_tilted = transform.y_axis.x != 0 || transform.y_axis.z != 0 || transform.y_axis.y < 0;
    placed->is_turned = placed->is_tilted || transform.x_axis.x != 1 || transform.x_axis.z != 0;
    return placed;
}

loam_vec3 loam_to_world(const loam_transform *transform, loam_vec3 local)
{
    return vec3_add(transform->position, direction_to_world(transform, local));
}

loam_vec3 loam_to_local(const loam_transform *transform, loam_vec3 world)
{
    return direction_to_local(transform, vec3_subtract(world, transform->position));
}

loam_rect lm_area_to_local(const loam_transform *transform, loam_rect area)
{
    loam_rect local = EMPTY_RECT;
    for (int32_t corner = 0; corner < 4; corner++) {
        const double x = CLAMP(corner & 1 ? area.max.x : area.min.x, -FARTHEST_PLACE, FARTHEST_PLACE);
        const double z = CLAMP(corner & 2 ? area.max.z : area.min.z, -FARTHEST_PLACE, FARTHEST_PLACE);
        const loam_vec3 point = loam_to_local(transform, (loam_vec3){x, transform->position.y, z});
        local = rect_joined(local, (loam_vec2){point.x, point.z});
    }
    return local;
}
