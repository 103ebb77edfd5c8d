// Frustum culling: the view that a pass draws from, and tests of spheres and boxes against its planes. Heightfield
// patches are culled against the same planes by the core, in loam_patch_list.
#pragma once

#include <loam/terrain.h>

#include "render/scene/camera.h"

enum {
    MOST_FRUSTUM_PLANES = 12
};

typedef struct pass_view {
    matrix4 matrix;
    loam_plane planes[MOST_FRUSTUM_PLANES]; ///< In the world, with their normals pointing inwards.
    int32_t plane_count;
    bool is_coarse; ///< A wide shadow map or a reflection, for which impostors will do in place of meshes.
    double texel;   ///< In a shadow cascade, the metres across one texel. Otherwise 0.
    double drop;    ///< In a reflection, how many metres the mirrored eye lies under the real one.
} pass_view;

/// The frustum has only its four sides, since the near and far planes depend on the host's depth state.
pass_view lm_view_from_matrix(const matrix4 *matrix, loam_vec3 eye);

/// Adds a plane that culls whatever lies more than `distance` along `direction` from `point`.
void lm_frustum_add_plane(pass_view *view, loam_vec3 point, loam_vec3 direction, double distance);

/// These two are conservative: they may accept something that lies just outside a corner of the frustum.
bool lm_frustum_sees_sphere(const pass_view *view, loam_vec3 centre, double radius);
bool lm_frustum_sees_box(const pass_view *view, const loam_transform *transform, loam_box box);

static inline double distance_to_box(loam_box box, loam_vec3 point)
{
    return sqrt(square_to_box(point, box));
}
