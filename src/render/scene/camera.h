// Cameras as axes, matrices and planes.
#pragma once

#include <loam/detail.h>
#include <loam/render.h>
#include <loam/terrain.h>

#include "base/maths/maths.h"

typedef struct float4 {
    float x, y, z, w;
} float4;

static inline float4 to_float4(loam_vec3 vector, double w)
{
    return (float4){(float)vector.x, (float)vector.y, (float)vector.z, (float)w};
}

/// Column-major, from eye-relative positions to clip space.
typedef struct matrix4 {
    float at[16];
} matrix4;

/// Copies a caller's camera over the defaults, and checks it.
bool lm_camera_accept(const loam_camera *camera, loam_camera *full, loam_error *error);

camera_axes lm_camera_axes(const loam_camera *camera);

/// Half the picture's height, one metre in front of the eye.
double lm_camera_spread(const loam_camera *camera);

/// Clip z is `scale` * depth + `offset`, for a depth in metres along the camera's axis.
typedef struct depth_mapping {
    double scale, offset;
} depth_mapping;

depth_mapping lm_camera_depth(const loam_camera *camera);
matrix4 lm_camera_matrix(const loam_camera *camera, double aspect);

/// The matrix whose rows give clip x, y, z and w.
matrix4 lm_matrix_from_rows(const loam_plane rows[4]);

enum {
    MOST_PLANES = 12
};

/// What a pass draws from.
typedef struct pass_view {
    matrix4 matrix;
    loam_plane planes[MOST_PLANES]; ///< In the world.
    int32_t plane_count;
    bool is_coarse; ///< A wide shadow map or a reflection, for which cards will do.
    double texel;   ///< Metres across one of a cascade's, or 0.
    double drop;    ///< Metres under the eye from which a reflection is seen.
} pass_view;

/// Culls by the four sides alone, since what the near and far planes are depends on the host's depth state.
pass_view lm_view_from_matrix(const matrix4 *matrix, loam_vec3 eye);

/// Adds the plane that keeps what is at most `distance` along `direction` from a point.
void lm_view_limit(pass_view *view, loam_vec3 point, loam_vec3 direction, double distance);

bool lm_view_sees(const pass_view *view, loam_vec3 centre, double radius);
bool lm_view_sees_box(const pass_view *view, const loam_transform *transform, loam_box box);

double lm_distance_to_box(loam_box box, loam_vec3 point);
