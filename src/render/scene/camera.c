#include "render/scene/camera.h"

#include "base/error.h"
#include "base/fields/fields.h"

static const loam_field camera_fields[] = {
    {BOOL_FIELD(loam_camera, reversed_depth), .help = "Depth is 1 at the near plane"},
    {BOOL_FIELD(loam_camera, zero_to_one_depth), .help = "Clip z runs from 0"},
    {NUMBER_FIELD(loam_camera, eye, -1e15, 1e15), .unit = "m", .help = "Where the camera stands"},
    {NUMBER_FIELD(loam_camera, look, -1e15, 1e15), .initial = {0, 0, -1}, .unit = "m", .help = "What it looks at"},
    {NUMBER_FIELD(loam_camera, up, -1e15, 1e15), .initial = {0, 1, 0}, .help = "Towards the top of the picture"},
    {NUMBER_FIELD(loam_camera, field_of_view, 0.01, 170), .initial = {50}, .unit = "degrees", .help = "Bottom to top"},
    {NUMBER_FIELD(loam_camera, near_plane, 1e-4, 1e9), .initial = {0.1}, .unit = "m", .help = "Nearest depth drawn"},
    {NUMBER_FIELD(loam_camera, far_plane, 1e-3, INFINITY), .initial = {INFINITY}, .unit = "m", .help = "Farthest"},
};
static const loam_fields camera_table = OPTIONS_TABLE(loam_camera, camera_fields);

void loam_camera_init(loam_camera *camera, size_t size)
{
    lm_options_init(&camera_table, camera, size);
}

bool lm_camera_accept(const loam_camera *camera, loam_camera *full, loam_error *error)
{
    if (!lm_options_accept(&camera_table, camera, full, "loam_camera_defaults", error)) {
        return false;
    }
    if (!(vec3_length(vec3_subtract(full->look, full->eye)) > 0)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the camera's eye and look must be different points");
    }
    if (!(vec3_length(full->up) > 0)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the camera's up must not be zero");
    }
    return full->far_plane > full->near_plane ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "the camera's far plane must lie beyond its near plane");
}

camera_axes lm_camera_axes(const loam_camera *camera)
{
    return lm_axes_towards(vec3_subtract(camera->look, camera->eye), camera->up);
}

double lm_camera_spread(const loam_camera *camera)
{
    return tan(camera->field_of_view * PI / 360);
}

depth_mapping lm_camera_depth(const loam_camera *camera)
{
    const double least = camera->zero_to_one_depth ? 0 : -1;
    const double at_near = camera->reversed_depth ? 1 : least, at_far = camera->reversed_depth ? least : 1;
    const double offset = (at_near - at_far) / (1 / camera->near_plane - 1 / camera->far_plane);
    return (depth_mapping){at_far - offset / camera->far_plane, offset};
}

matrix4 lm_matrix_from_rows(const loam_plane rows[4])
{
    matrix4 matrix;
    for (int row = 0; row < 4; row++) {
        matrix.at[row] = (float)rows[row].normal.x;
        matrix.at[4 + row] = (float)rows[row].normal.y;
        matrix.at[8 + row] = (float)rows[row].normal.z;
        matrix.at[12 + row] = (float)rows[row].offset;
    }
    return matrix;
}

matrix4 lm_camera_matrix(const loam_camera *camera, double aspect)
{
    const camera_axes axes = lm_camera_axes(camera);
    const double spread = lm_camera_spread(camera);
    const depth_mapping depth = lm_camera_depth(camera);
    const loam_plane rows[4] = {{vec3_scale(axes.right, 1 / (spread * aspect)), 0},
                                {vec3_scale(axes.up, 1 / spread), 0},
                                {vec3_scale(axes.forward, depth.scale), depth.offset},
                                {axes.forward, 0}};
    return lm_matrix_from_rows(rows);
}

static bool check_aspect(double aspect, loam_error *error)
{
    return (aspect > 0 && isfinite(aspect)) ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "aspect must be a picture's width over its height");
}

bool loam_camera_matrix(const loam_camera *camera, double aspect, float matrix[16], loam_error *error)
{
    loam_camera full;
    if (!lm_camera_accept(camera, &full, error) || !check_aspect(aspect, error)) {
        return false;
    }
    if (!matrix) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "matrix is NULL");
    }
    const matrix4 made = lm_camera_matrix(&full, aspect);
    memcpy(matrix, made.at, sizeof made.at);
    return true;
}
