#include "render/shadows/canopy.h"

#include "base/hash.h"
#include "render/vegetation/instancing.h"

enum {
    CANOPY_SIDE = 1024
};

_Static_assert(sizeof((scatter_cell *)0)->stamped == CANOPY_MAPS * sizeof(uint32_t),
               "a scatter cell has a mark for each map");

#define NEAR_SIZE 512.0 ///< Metres along the side of the near map.
#define SUN_STEPS 60    ///< The maps follow the sun in this many steps to a radian.

// Hashes what the maps depend on, and raises `radius` to that of the farthest-reaching rule.
static uint64_t hash_sources(const scatter_state *scatter, const render_context *context, double *radius)
{
    const scene *shown = context->scene;
    const double sun[] = {round(shown->sun.x * SUN_STEPS), round(shown->sun.y * SUN_STEPS),
                          round(shown->sun.z * SUN_STEPS)};
    const uint64_t hash = lm_hash(sun, sizeof sun, hash_mix(scatter->models.changes, shown->cached_hash));
    for (const scene_terrain *land = shown->terrains; land < shown->terrains + shown->count; land++) {
        for (int32_t rule = 0; rule < LOAM_MAX_SCATTER_RULES; rule++) {
            *radius = MAX(*radius, lm_scatter_radius(scatter, context, land, rule));
        }
    }
    return hash;
}

static void clear_stale_maps(canopy *shade, const scatter_state *scatter, const render_context *context)
{
    const gl_api *gl = context->gl;
    const scene *shown = context->scene;
    double radius = 0;
    const uint64_t hash = hash_sources(scatter, context, &radius);
    shade->is_used = radius > 0;
    if (shade->is_used && !shade->texture.name) {
        const int32_t side = context->tier == LOAM_TIER_PHONE ? CANOPY_SIDE / 2 : CANOPY_SIDE;
        const texture_format format = {GL_RG8, GL_RG, GL_UNSIGNED_BYTE, 2};
        shade->texture = (texture){0, UNIT_CANOPY, format, FILTER_LINEAR, side, side, CANOPY_MAPS};
        lm_texture_allocate(gl, &shade->texture);
    }
    for (int32_t i = 0; shade->is_used && i < CANOPY_MAPS; i++) {
        canopy_map *map = &shade->maps[i];
        const double size = i == 0 ? NEAR_SIZE : 2.3 * MAX(radius, NEAR_SIZE), step = size / 16;
        const loam_vec3 gap = vec3_subtract(shown->camera.eye, map->centre);
        if (map->hash != hash || map->size != size || MAX(fabs(gap.x), fabs(gap.z)) > step) {
            // Texels are snapped to one lattice, so that shadows do not shift when a map moves.
            const loam_vec3 eye = vec3_subtract(shown->camera.eye, shown->origin);
            const loam_vec3 centre = {step * round(eye.x / step), 0, step * round(eye.z / step)};
            *map = (canopy_map){vec3_add(shown->origin, centre), size, hash, map->generation + 1};
            const GLfloat open[4] = {1, 1, 1, 1};
            lm_texture_draw_into(gl, &shade->framebuffer, &shade->texture, i);
            gl->ClearBufferfv(GL_COLOR, 0, open);
        }
    }
}

// canopy.vert says what each of the `settings` is.
static bool stamp_cell(canopy *shade, scatter_state *scatter, const render_context *context, const gpu_model *model,
                       scatter_cell *cell, int32_t index, loam_error *error)
{
    const gl_api *gl = context->gl;
    const canopy_map *map = &shade->maps[index];
    const program *used = lm_program_use(gl, context->programs, PROGRAM_CANOPY, 0, error);
    if (!used || !lm_scatter_bind_cell(scatter, context, cell, error)) {
        return false;
    }
    const loam_vec3 sun = context->scene->sun;
    const float4 settings[] = {to_float4(vec3_subtract(cell->sorted_from, map->centre), 2 / map->size), model->shape,
                               to_float4(vec3_scale(sun, -1 / MAX(sun.y, 0.2)), map->size / shade->texture.width)};
    gl->Uniform4fv(used->settings, COUNT_OF(settings), &settings[0].x);
    lm_texture_draw_into(gl, &shade->framebuffer, &shade->texture, index);
    gl->Enable(GL_BLEND);
    gl->BlendEquationSeparate(GL_FUNC_ADD, GL_FUNC_ADD);
    gl->BlendFuncSeparate(GL_ZERO, GL_SRC_COLOR, GL_ZERO, GL_ONE);
    gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, cell->count);
    gl->Disable(GL_BLEND);
    cell->stamped[index] = map->generation;
    return true;
}

static bool stamp_batch(canopy *shade, scatter_state *scatter, const render_context *context,
                        const visible_batch *batch, loam_error *error)
{
    for (int32_t index = 0; index < CANOPY_MAPS; index++) {
        const canopy_map *map = &shade->maps[index];
        for (int32_t i = 0; i < batch->cell_count; i++) {
            scatter_cell *cell = batch->cells[i];
            const bool is_due = cell->stamped[index] != map->generation && cell->distance < map->size / 2;
            if (is_due && !stamp_cell(shade, scatter, context, batch->model, cell, index, error)) {
                return false;
            }
        }
    }
    return true;
}

bool lm_canopy_update(canopy *shade, scatter_state *scatter, const render_context *context, const pass_view *view,
                      loam_error *error)
{
    const scene *shown = context->scene;
    clear_stale_maps(shade, scatter, context);
    for (int32_t i = 0; shade->is_used && i < shown->count * LOAM_MAX_SCATTER_RULES; i++) {
        const scene_terrain *land = &shown->terrains[i / LOAM_MAX_SCATTER_RULES];
        const int32_t rule = i % LOAM_MAX_SCATTER_RULES;
        visible_batch batch;
        if (land->properties.scatter.rules[rule].shadows &&
            (!lm_scatter_find_visible(scatter, context, view, land, rule, &batch, error) ||
             !stamp_batch(shade, scatter, context, &batch, error))) {
            return false;
        }
    }
    return true;
}

float4 lm_canopy_frame(const canopy *shade, loam_vec3 eye, int32_t map)
{
    const canopy_map *framed = &shade->maps[map];
    if (!shade->is_used) {
        return (float4){0};
    }
    const loam_vec3 offset = vec3_scale(vec3_subtract(eye, framed->centre), 1 / framed->size);
    return (float4){(float)(0.5 + offset.x), (float)(0.5 + offset.z), (float)(1 / framed->size), 0};
}

void lm_canopy_free(canopy *shade, const gl_api *gl)
{
    lm_texture_free(gl, &shade->texture);
    gl->DeleteFramebuffers(1, &shade->framebuffer);
}
