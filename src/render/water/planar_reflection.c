#include "render/water/planar_reflection.h"

#include <assert.h>

// How much larger, in steradians, the largest water level must look than the next: below the first figure there is no
// planar reflection, and from the second it has full strength.
#define LEAST_SIZE 0.003
#define FULL_SIZE 0.008

bool lm_reflection_begin_survey(planar_reflection *reflection, const render_context *context)
{
    reflection->level_count = 0;
    reflection->strength = 0;
    return context->tier != LOAM_TIER_PHONE && scene_has(context->scene, LOAM_PASS_WATER) &&
           scene_has(context->scene, LOAM_PASS_REFLECTIONS);
}

void lm_reflection_note_water(planar_reflection *reflection, loam_vec3 point, double area)
{
    int32_t index = 0;
    while (index < reflection->level_count && fabs(reflection->levels[index].height - point.y) > 0.05) {
        index++;
    }
    if (point.y >= 0 || index == MOST_WATER_LEVELS) {
        return;
    }
    if (index == reflection->level_count) {
        reflection->levels[reflection->level_count++] = (water_level){point.y, 0};
    }
    const double squared = vec3_dot(point, point) + 0.1 * area;
    reflection->levels[index].size += area * -point.y / (squared * sqrt(squared));
}

// The camera's matrix, mirrored in the water. Its near plane is oblique and lies on the water's surface, which clips
// what is under water. Depth is the height above the water, divided by the distance.
static matrix4 mirrored_matrix(const render_context *context, double height)
{
    const loam_camera *camera = &context->scene->camera;
    const camera_axes axes = lm_camera_axes(camera);
    const double spread = lm_camera_spread(camera), scale = 1 / hypot(1, spread * hypot(1, context->aspect));
    loam_plane rows[4] = {{vec3_scale(axes.right, 1 / (spread * context->aspect)), 0},
                          {vec3_scale(axes.up, 1 / spread), 0},
                          {{0, -scale, 0}, scale * height},
                          {axes.forward, 0}};
    if (!camera->zero_to_one_depth) {
        rows[2] = (loam_plane){vec3_subtract(vec3_scale(rows[2].normal, 2), axes.forward), 2 * rows[2].offset};
    }
    for (loam_plane *row = rows; row < rows + 4; row++) {
        row->offset += 2 * height * row->normal.y;
        row->normal.y *= -1;
    }
    return lm_matrix_from_rows(rows);
}

void lm_reflection_note_open_sea(planar_reflection *reflection, const scene *shown, const scene_terrain *land)
{
    const loam_box bounds = land->info.bounds;
    const loam_vec3 eye = shown->camera.eye;
    const bool is_outside =
        eye.x < bounds.min.x || eye.x > bounds.max.x || eye.z < bounds.min.z || eye.z > bounds.max.z;
    if (land->sea == LOAM_SEA_HORIZON && is_outside) {
        const double below = eye.y - land->sea_level;
        lm_reflection_note_water(reflection, (loam_vec3){0, -below, 0}, 0.05 * below * below);
    }
}

void lm_reflection_choose_level(planar_reflection *reflection, const render_context *context)
{
    water_level first = {0, 0};
    double second = 0;
    for (const water_level *level = reflection->levels; level < reflection->levels + reflection->level_count; level++) {
        second = MAX(second, MIN(level->size, first.size));
        first = level->size > first.size ? *level : first;
    }
    reflection->height = first.height;
    reflection->strength = CLAMP((first.size - second - LEAST_SIZE) / (FULL_SIZE - LEAST_SIZE), 0, 1);
    reflection->matrix = mirrored_matrix(context, reflection->height);
}

static void begin_picture(planar_reflection *reflection, const gl_api *gl, loam_extent size)
{
    const bool is_new = reflection->colours.width != size.x || reflection->colours.height != size.z;
    if (is_new) {
        const texture_format bytes = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4};
        const texture_format depths = {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, 4};
        reflection->depths =
            (texture){reflection->depths.name, UNIT_REFLECTION, depths, FILTER_NEAREST, size.x, size.z, 0};
        reflection->colours =
            (texture){reflection->colours.name, UNIT_REFLECTION, bytes, FILTER_MIPMAPS, size.x, size.z, 0};
        lm_texture_allocate(gl, &reflection->depths);
        lm_texture_allocate(gl, &reflection->colours);
    }
    lm_texture_draw_into(gl, &reflection->framebuffer, &reflection->colours, 0);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, reflection->depths.name, 0);
    const GLfloat nothing[4] = {0}, far_depth = 1;
    gl->ClearBufferfv(GL_COLOR, 0, nothing);
    gl->ClearBufferfv(GL_DEPTH, 0, &far_depth);
    gl->DepthFunc(GL_LESS);
}

pass_view lm_reflection_begin(planar_reflection *reflection, const render_context *context, loam_extent picture)
{
    assert(reflection->strength > 0 && reflection->height < 0);
    const loam_vec3 eye = context->scene->camera.eye;
    begin_picture(reflection, context->gl, (loam_extent){(picture.x + 1) / 2, (picture.z + 1) / 2});
    pass_view view = lm_view_from_matrix(&reflection->matrix, eye);
    lm_frustum_add_plane(&view, eye, (loam_vec3){0, -1, 0}, -reflection->height);
    view.is_coarse = true;
    view.drop = -2 * reflection->height;
    return view;
}

void lm_reflection_end(const planar_reflection *reflection, const gl_api *gl)
{
    lm_texture_make_mipmaps(gl, &reflection->colours);
}

void lm_reflection_free(planar_reflection *reflection, const gl_api *gl)
{
    lm_texture_free(gl, &reflection->colours);
    lm_texture_free(gl, &reflection->depths);
    gl->DeleteFramebuffers(1, &reflection->framebuffer);
}
