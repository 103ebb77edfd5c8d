#include "render/scene/frustum_culling.h"

#include <loam/query.h>

#include <assert.h>

pass_view lm_view_from_matrix(const matrix4 *matrix, loam_vec3 eye)
{
    pass_view view = {.matrix = *matrix, .plane_count = 4};
    const float *at = matrix->at;
    for (int side = 0; side < 4; side++) {
        const int row = side / 2;
        const double sign = side & 1 ? -1 : 1;
        const loam_vec3 normal = {at[3] + sign * at[row], at[7] + sign * at[4 + row], at[11] + sign * at[8 + row]};
        const double scale = 1 / MAX(vec3_length(normal), 1e-300);
        view.planes[side] =
            (loam_plane){vec3_scale(normal, scale), (at[15] + sign * at[12 + row] - vec3_dot(normal, eye)) * scale};
    }
    return view;
}

void lm_frustum_add_plane(pass_view *view, loam_vec3 point, loam_vec3 direction, double distance)
{
    assert(view->plane_count < MOST_FRUSTUM_PLANES);
    view->planes[view->plane_count++] = (loam_plane){vec3_scale(direction, -1), vec3_dot(direction, point) + distance};
}

bool lm_frustum_sees_sphere(const pass_view *view, loam_vec3 centre, double radius)
{
    for (int32_t i = 0; i < view->plane_count; i++) {
        if (vec3_dot(view->planes[i].normal, centre) + view->planes[i].offset < -radius) {
            return false;
        }
    }
    return true;
}

bool lm_frustum_sees_box(const pass_view *view, const loam_transform *transform, loam_box box)
{
    const loam_vec3 half = vec3_scale(vec3_subtract(box.max, box.min), 0.5);
    const loam_vec3 centre = loam_to_world(transform, vec3_add(box.min, half));
    for (int32_t i = 0; i < view->plane_count; i++) {
        const loam_vec3 normal = view->planes[i].normal;
        const double radius = half.x * fabs(vec3_dot(normal, transform->x_axis)) +
                              half.y * fabs(vec3_dot(normal, transform->y_axis)) +
                              half.z * fabs(vec3_dot(normal, transform->z_axis));
        if (vec3_dot(normal, centre) + view->planes[i].offset < -radius) {
            return false;
        }
    }
    return true;
}
