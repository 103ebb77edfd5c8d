#include "base/hash.h"
#include "render/renderer.h"

enum {
    CANOPY_SIDE = 1024
};

#define NEAR_SIZE 512.0
#define SUN_STEPS 60 ///< The maps follow the sun in this many steps to a radian.

static uint64_t hash_sources(const loam_renderer *renderer, double *radius)
{
    const scene *shown = &renderer->scene;
    const double sun[] = {round(shown->sun.x * SUN_STEPS), round(shown->sun.y * SUN_STEPS),
                          round(shown->sun.z * SUN_STEPS)};
    const uint64_t hash = lm_hash(sun, sizeof sun, hash_mix(renderer->scatter.models.changes, shown->kept_hash));
    for (const scene_terrain *land = shown->terrains; land < shown->terrains + shown->count; land++) {
        for (int32_t rule = 0; rule < LOAM_MAX_SCATTER_RULES; rule++) {
            *radius = MAX(*radius, lm_scatter_radius(renderer, land, rule));
        }
    }
    return hash;
}

void lm_canopy_begin(loam_renderer *renderer)
{
    const gl_api *gl = &renderer->gl;
    const scene *shown = &renderer->scene;
    canopy *shade = &renderer->canopy;
    double radius = 0;
    const uint64_t hash = hash_sources(renderer, &radius);
    shade->is_used = radius > 0;
    if (shade->is_used && !shade->texture.name) {
        const int32_t side = renderer->desc.tier == LOAM_TIER_PHONE ? CANOPY_SIDE / 2 : CANOPY_SIDE;
        const texture_format format = {GL_RG8, GL_RG, GL_UNSIGNED_BYTE, 2};
        shade->texture = (texture){0, UNIT_CANOPY, format, FILTER_LINEAR, side, side, CANOPY_MAPS};
        lm_texture_allocate(gl, &shade->texture);
    }
    for (int32_t i = 0; shade->is_used && i < CANOPY_MAPS; i++) {
        canopy_map *map = &shade->maps[i];
        const double size = i == 0 ? NEAR_SIZE : 2.3 * MAX(radius, NEAR_SIZE), step = size / 16;
        const loam_vec3 gap = vec3_subtract(shown->camera.eye, map->centre);
        if (map->hash != hash || map->size != size || MAX(fabs(gap.x), fabs(gap.z)) > step) {
            // Texels keep to one lattice, so that nothing changes when a map moves.
            const loam_vec3 eye = vec3_subtract(shown->camera.eye, shown->origin);
            const loam_vec3 centre = {step * round(eye.x / step), 0, step * round(eye.z / step)};
            *map = (canopy_map){vec3_add(shown->origin, centre), size, hash, map->edition + 1};
            const GLfloat open[4] = {1, 1, 1, 1};
            lm_texture_draw_into(gl, &shade->framebuffer, &shade->texture, i);
            gl->ClearBufferfv(GL_COLOR, 0, open);
        }
    }
}

// `settings` is as canopy.vert has it.
static bool stamp_stand(loam_renderer *renderer, const gpu_model *model, stand *part, int32_t index, loam_error *error)
{
    const gl_api *gl = &renderer->gl;
    canopy *shade = &renderer->canopy;
    const canopy_map *map = &shade->maps[index];
    const program *used = lm_program_use(gl, &renderer->programs, PROGRAM_CANOPY, 0, error);
    if (!used || !lm_scatter_bind_stand(renderer, part, error)) {
        return false;
    }
    const loam_vec3 sun = renderer->scene.sun;
    const float4 settings[] = {to_float4(vec3_subtract(part->sorted_from, map->centre), 2 / map->size), model->shape,
                               to_float4(vec3_scale(sun, -1 / MAX(sun.y, 0.2)), map->size / shade->texture.width)};
    gl->Uniform4fv(used->settings, COUNT_OF(settings), &settings[0].x);
    lm_texture_draw_into(gl, &shade->framebuffer, &shade->texture, index);
    gl->Enable(GL_BLEND);
    gl->BlendEquationSeparate(GL_FUNC_ADD, GL_FUNC_ADD);
    gl->BlendFuncSeparate(GL_ZERO, GL_SRC_COLOR, GL_ZERO, GL_ONE);
    gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, part->count);
    gl->Disable(GL_BLEND);
    part->stamped[index] = map->edition;
    return true;
}

bool lm_canopy_stamp(loam_renderer *renderer, const gpu_model *model, stand *const *stands, int32_t count,
                     loam_error *error)
{
    for (int32_t index = 0; index < CANOPY_MAPS; index++) {
        const canopy_map *map = &renderer->canopy.maps[index];
        for (int32_t i = 0; i < count; i++) {
            const bool is_due = stands[i]->stamped[index] != map->edition && stands[i]->distance < map->size / 2;
            if (is_due && !stamp_stand(renderer, model, stands[i], index, error)) {
                return false;
            }
        }
    }
    return true;
}

float4 lm_canopy_frame(const loam_renderer *renderer, int32_t map)
{
    const canopy_map *framed = &renderer->canopy.maps[map];
    if (!renderer->canopy.is_used) {
        return (float4){0};
    }
    const loam_vec3 eye = vec3_scale(vec3_subtract(renderer->scene.camera.eye, framed->centre), 1 / framed->size);
    return (float4){(float)(0.5 + eye.x), (float)(0.5 + eye.z), (float)(1 / framed->size), 0};
}

void lm_canopy_free(canopy *shade, const gl_api *gl)
{
    lm_texture_free(gl, &shade->texture);
    gl->DeleteFramebuffers(1, &shade->framebuffer);
}
