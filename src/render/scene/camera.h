// The camera's axes and projection, and the vector and matrix types that are sent to shaders.
#pragma once

#include <loam/detail.h>
#include <loam/render.h>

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
