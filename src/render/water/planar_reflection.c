#include "render/renderer.h"

// Steradians of water below which no picture is made, and from which it is at full strength.
#define LEAST_SIZE 0.003
#define FULL_SIZE 0.008

void lm_mirror_note_water(mirror *water, loam_vec3 point, double area)
{
    int32_t index = 0;
    while (index < water->level_count && fabs(water->levels[index].height - point.y) > 0.05) {
        index++;
    }
    if (point.y >= 0 || index == MOST_WATER_LEVELS) {
        return;
    }
    if (index == water->level_count) {
        water->levels[water->level_count++] = (water_level){point.y, 0};
    }
    const double squared = vec3_dot(point, point) + 0.1 * area;
    water->levels[index].size += area * -point.y / (squared * sqrt(squared));
}

// Its near plane is the water's surface, and depth is the height above that over the distance.
static matrix4 mirrored_matrix(const loam_renderer *renderer, double height)
{
    const loam_camera *camera = &renderer->scene.camera;
    const camera_axes axes = lm_camera_axes(camera);
    const double spread = lm_camera_spread(camera), scale = 1 / hypot(1, spread * hypot(1, renderer->aspect));
    loam_plane rows[4] = {{vec3_scale(axes.right, 1 / (spread * renderer->aspect)), 0},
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

static bool is_offshore(const scene *shown, const scene_terrain *land)
{
    const loam_box bounds = land->info.bounds;
    const loam_vec3 eye = shown->camera.eye;
    return land->sea == LOAM_SEA_HORIZON &&
           (eye.x < bounds.min.x || eye.x > bounds.max.x || eye.z < bounds.min.z || eye.z > bounds.max.z);
}

bool lm_mirror_plan(loam_renderer *renderer, const pass_view *view, loam_error *error)
{
    const scene *shown = &renderer->scene;
    mirror *water = &renderer->mirror;
    water->level_count = 0;
    water->strength = 0;
    if (renderer->desc.tier == LOAM_TIER_PHONE || !scene_has(shown, LOAM_PASS_WATER) ||
        !scene_has(shown, LOAM_PASS_REFLECTIONS)) {
        return true;
    }
    for (const scene_terrain *land = shown->terrains; land < shown->terrains + shown->count; land++) {
        const double below = shown->camera.eye.y - land->sea_level;
        if (is_offshore(shown, land)) {
            lm_mirror_note_water(water, (loam_vec3){0, -below, 0}, 0.05 * below * below);
        }
        if (!lm_ground_draw(renderer, land, view, GROUND_FIND_WATER, error)) {
            return false;
        }
    }
    water_level first = {0, 0};
    double second = 0;
    for (const water_level *level = water->levels; level < water->levels + water->level_count; level++) {
        second = MAX(second, MIN(level->size, first.size));
        first = level->size > first.size ? *level : first;
    }
    water->height = first.height;
    water->strength = CLAMP((first.size - second - LEAST_SIZE) / (FULL_SIZE - LEAST_SIZE), 0, 1);
    water->matrix = mirrored_matrix(renderer, water->height);
    return true;
}

static void begin_picture(mirror *water, const gl_api *gl, loam_extent size)
{
    const bool is_new = water->colours.width != size.x || water->colours.height != size.z;
    if (is_new) {
        const texture_format bytes = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4};
        const texture_format depths = {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, 4};
        water->depths = (texture){water->depths.name, UNIT_MIRROR, depths, FILTER_NEAREST, size.x, size.z, 0};
        water->colours = (texture){water->colours.name, UNIT_MIRROR, bytes, FILTER_MIPMAPS, size.x, size.z, 0};
        lm_texture_allocate(gl, &water->depths);
        lm_texture_allocate(gl, &water->colours);
    }
    lm_texture_draw_into(gl, &water->framebuffer, &water->colours, 0);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, water->depths.name, 0);
    const GLfloat nothing[4] = {0}, far_depth = 1;
    gl->ClearBufferfv(GL_COLOR, 0, nothing);
    gl->ClearBufferfv(GL_DEPTH, 0, &far_depth);
    gl->DepthFunc(GL_LESS);
}

bool lm_mirror_draw(loam_renderer *renderer, loam_extent picture, loam_error *error)
{
    const gl_api *gl = &renderer->gl;
    const scene *shown = &renderer->scene;
    mirror *water = &renderer->mirror;
    if (water->strength <= 0) {
        return true;
    }
    begin_picture(water, gl, (loam_extent){(picture.x + 1) / 2, (picture.z + 1) / 2});
    pass_view view = lm_view_from_matrix(&water->matrix, shown->camera.eye);
    lm_view_limit(&view, shown->camera.eye, (loam_vec3){0, -1, 0}, -water->height);
    view.is_coarse = true;
    view.drop = -2 * water->height;
    lm_write_frame_block(renderer, true);
    bool done = lm_scatter_draw(renderer, &view, SCATTER_MIRRORED, error);
    gl->Enable(GL_CULL_FACE);
    gl->FrontFace(GL_CW);
    for (int32_t i = 0; done && scene_has(shown, LOAM_PASS_GROUND) && i < shown->count; i++) {
        lm_write_terrain_block(renderer, &shown->terrains[i], true);
        done = lm_ground_draw(renderer, &shown->terrains[i], &view, GROUND_MIRRORED, error);
    }
    gl->FrontFace(GL_CCW);
    gl->Disable(GL_CULL_FACE);
    lm_texture_make_mipmaps(gl, &water->colours);
    lm_write_frame_block(renderer, false);
    return done;
}

void lm_mirror_free(mirror *water, const gl_api *gl)
{
    lm_texture_free(gl, &water->colours);
    lm_texture_free(gl, &water->depths);
    gl->DeleteFramebuffers(1, &water->framebuffer);
}
