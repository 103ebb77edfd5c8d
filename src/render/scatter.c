#include "render/renderer.h"

#include <stdlib.h>

// A mesh has dissolved into its card at the card distance, and starts to at this share of it.
#define DISSOLVE_START 0.8
#define MOST_CARD_ALIGNMENT 0.3
#define RESORTING_DISTANCE 40.0
#define PHONE_RADIUS 0.5
#define PHONE_CARD_DISTANCE 0.4

typedef struct grove_draw {
    loam_renderer *renderer;
    const scene_terrain *land;
    const pass_view *view;
    const loam_scatter_rule *rule;
    const gpu_model *model;
    bool as_casters;
    double radius, card_distance;
    stand *stands[GROVE_STANDS];
    int32_t stand_count;
} grove_draw;

static double card_distance_of(const loam_scatter_rule *rule)
{
    if (rule->align >= MOST_CARD_ALIGNMENT || rule->card_distance == 0) {
        return INFINITY;
    }
    if (isnan(rule->card_distance)) {
        return rule->radius >= 120 ? CLAMP(0.3 * rule->radius, 50, 120) : INFINITY;
    }
    return rule->card_distance < rule->radius ? rule->card_distance : INFINITY;
}

static grove *find_grove(const scatter_state *scatter, loam_terrain terrain, int32_t rule)
{
    grove *trees = scatter->groves;
    while (trees && (trees->terrain.id != terrain.id || trees->rule != rule)) {
        trees = trees->next;
    }
    return trees;
}

static bool is_in_range(const scene_terrain *land, const loam_scatter_rule *rule)
{
    return rule->density > 0 && land->properties.scatter.mode != LOAM_SCATTER_OFF &&
           land->viewer.clearance < rule->radius;
}

static bool prepare_grove(loam_renderer *renderer, const scene_terrain *land, int32_t index, loam_error *error)
{
    scatter_state *scatter = &renderer->scatter;
    const loam_allocator *allocator = renderer->scene.allocator;
    const loam_scatter_rule *rule = &land->properties.scatter.rules[index];
    grove *trees = find_grove(scatter, land->handle, index);
    if (!trees) {
        trees = lm_allocate_zeroed(allocator, 1, sizeof *trees, error);
        if (!trees) {
            return false;
        }
        trees->next = scatter->groves;
        trees->terrain = land->handle;
        trees->rule = index;
        scatter->groves = trees;
    }
    if (!lm_grove_follow(trees, &renderer->scene, land, error)) {
        return false;
    }
    if (trees->most_in_stand == 0) {
        return true;
    }
    trees->model = lm_models_find(renderer, loam_scatter_model(&land->properties.scatter, index), error);
    return trees->model >= 0 &&
           (isinf(card_distance_of(rule)) ||
            lm_model_photograph(&scatter->models.models[trees->model], &renderer->gl, &renderer->programs, error));
}

bool lm_scatter_prepare(loam_renderer *renderer, loam_error *error)
{
    const scene *shown = &renderer->scene;
    for (grove **link = &renderer->scatter.groves; *link;) {
        grove *trees = *link;
        if (loam_terrain_exists(shown->world, trees->terrain)) {
            link = &trees->next;
        } else {
            *link = trees->next;
            lm_grove_free(trees, &renderer->gl, shown->allocator);
        }
    }
    for (int32_t i = 0; scene_has(shown, LOAM_PASS_SCATTER) && i < shown->count * LOAM_SCATTER_RULES; i++) {
        const scene_terrain *land = &shown->terrains[i / LOAM_SCATTER_RULES];
        const int32_t rule = i % LOAM_SCATTER_RULES;
        if (is_in_range(land, &land->properties.scatter.rules[rule]) && !prepare_grove(renderer, land, rule, error)) {
            return false;
        }
    }
    return true;
}

// Cards face the viewer of a depth pass, who looks along the matrix's w or, without perspective, its z.
static loam_vec3 towards_viewer(const matrix4 *matrix)
{
    const float *at = matrix->at;
    loam_vec3 along = {at[3], at[7], at[11]};
    along = vec3_length(along) > 0 ? along : (loam_vec3){at[2], at[6], at[10]};
    return vec3_scale(along, (along.y > 0 ? 1 : -1) / MAX(vec3_length(along), 1e-30));
}

// `settings` is as scatter.glsl has it.
static const program *use_program(const grove_draw *draw, program_kind kind, loam_error *error)
{
    loam_renderer *renderer = draw->renderer;
    const program *used =
        lm_program_use(&renderer->gl, &renderer->programs, kind, draw->as_casters ? OPTION_DEPTH_ONLY : 0, error);
    if (used) {
        const double card_distance = MIN(draw->card_distance, 1e9);
        const float4 settings[] = {
            {0},
            draw->model->shape,
            {(float)(DISSOLVE_START * card_distance), (float)card_distance, (float)draw->radius,
             (float)draw->land->properties.grass.wind},
            to_float4(towards_viewer(&draw->view->matrix), fmod(renderer->scene.frame.time, TIME_PERIOD)),
            {renderer->is_multisampled, 0, 0, 0}};
        renderer->gl.UniformMatrix4fv(used->matrix, 1, GL_FALSE, draw->view->matrix.at);
        renderer->gl.Uniform4fv(used->settings, COUNT_OF(settings), &settings[0].x);
    }
    return used;
}

static int by_range(const void *first, const void *second)
{
    const gpu_instance *a = first, *b = second;
    const float one = a->x * a->x + a->z * a->z, other = b->x * b->x + b->z * b->z;
    return (one > other) - (one < other);
}

static gpu_instance moved_instance(gpu_instance instance, float4 offset)
{
    instance.x += offset.x;
    instance.y += offset.y;
    instance.z += offset.z;
    return instance;
}

// Copies out those of a stand that get meshes, relative to the eye.
static size_t pick_near(const grove_draw *draw, const stand *part, gpu_instance *picked)
{
    const loam_vec3 eye = draw->renderer->scene.camera.eye;
    const float4 origin = to_float4(vec3_subtract(part->origin, eye), MIN(draw->radius, draw->card_distance));
    const float4 shape = draw->model->shape;
    const double reach = hypotf(shape.x, shape.z) + fabsf(shape.y) * draw->rule->align + 1;
    size_t count = 0;
    for (const gpu_instance *instance = part->instances; instance < part->instances + part->count; instance++) {
        const float x = instance->x + origin.x, y = instance->y + origin.y, z = instance->z + origin.z;
        if (x * x + y * y + z * z < origin.w * origin.w &&
            lm_view_sees(draw->view, vec3_add(eye, (loam_vec3){x, y + shape.y * instance->scale, z}),
                         reach * instance->scale)) {
            picked[count++] = moved_instance(*instance, origin);
        }
    }
    return count;
}

static bool draw_meshes(const grove_draw *draw, loam_error *error)
{
    loam_renderer *renderer = draw->renderer;
    scatter_state *scatter = &renderer->scatter;
    const gl_api *gl = &renderer->gl;
    size_t count = 0;
    for (int32_t i = 0; i < draw->stand_count; i++) {
        const stand *part = draw->stands[i];
        if (part->distance < draw->card_distance) {
            if (!RESERVE(renderer->scene.allocator, scatter->near, scatter->near_capacity, count + (size_t)part->count,
                         error)) {
                return false;
            }
            count += pick_near(draw, part, scatter->near + count);
        }
    }
    if (count == 0 || !use_program(draw, PROGRAM_MODEL, error)) {
        return count == 0;
    }
    if (!draw->as_casters) {
        qsort(scatter->near, count, sizeof *scatter->near, by_range);
        renderer->stats.instances += count;
        renderer->stats.triangles += count * (size_t)draw->model->index_count / 3;
    }
    lm_texture_bind(gl, &draw->model->images, UNIT_MODEL);
    gl->BindVertexArray(draw->model->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, scatter->models.instance_buffer);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *scatter->near), scatter->near, GL_STREAM_DRAW);
    gl->DrawElementsInstanced(GL_TRIANGLES, draw->model->index_count, GL_UNSIGNED_INT, NULL, (GLsizei)count);
    return true;
}

// Cards that come nearest first hide most of the rest. They are sorted again once the eye has moved far, for the
// stand's distance.
static bool bind_stand(loam_renderer *renderer, stand *part, loam_error *error)
{
    const gl_api *gl = &renderer->gl;
    const loam_vec3 eye = renderer->scene.camera.eye;
    if (!part->buffer) {
        gl->GenBuffers(1, &part->buffer);
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, part->buffer);
    if (!part->is_uploaded ||
        vec3_length(vec3_subtract(eye, part->sorted_from)) > RESORTING_DISTANCE + 0.5 * part->distance) {
        scatter_state *scatter = &renderer->scatter;
        if (!RESERVE(renderer->scene.allocator, scatter->near, scatter->near_capacity, (size_t)part->count, error)) {
            return false;
        }
        const float4 origin = to_float4(vec3_subtract(part->origin, eye), 0);
        for (int32_t i = 0; i < part->count; i++) {
            scatter->near[i] = moved_instance(part->instances[i], origin);
        }
        qsort(scatter->near, (size_t)part->count, sizeof *scatter->near, by_range);
        gl->BufferData(GL_ARRAY_BUFFER, part->count * (GLsizeiptr)sizeof *scatter->near, scatter->near, GL_STATIC_DRAW);
        part->sorted_from = eye;
        part->is_uploaded = true;
    }
    lm_point_at_instances(gl);
    return true;
}

// Whole stands are drawn, and the vertex shader drops the cards that are too near or too far.
static bool draw_cards(const grove_draw *draw, loam_error *error)
{
    loam_renderer *renderer = draw->renderer;
    const gl_api *gl = &renderer->gl;
    const program *used = use_program(draw, PROGRAM_CARD, error);
    if (!used) {
        return false;
    }
    if (!renderer->scatter.card_array) {
        gl->GenVertexArrays(1, &renderer->scatter.card_array);
    }
    gl->BindVertexArray(renderer->scatter.card_array);
    lm_texture_bind(gl, &draw->model->card_colours, UNIT_CARD_COLOURS);
    lm_texture_bind(gl, &draw->model->card_normals, UNIT_CARD_NORMALS);
    for (int32_t i = 0; i < draw->stand_count; i++) {
        stand *part = draw->stands[i];
        if (!bind_stand(renderer, part, error)) {
            return false;
        }
        const float4 origin = to_float4(vec3_subtract(part->sorted_from, renderer->scene.camera.eye), 0);
        gl->Uniform4fv(used->settings, 1, &origin.x);
        gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, part->count);
        renderer->stats.instances += draw->as_casters ? 0 : (uint64_t)part->count;
        renderer->stats.triangles += draw->as_casters ? 0 : 2 * (uint64_t)part->count;
    }
    return true;
}

static bool draw_grove(grove_draw *draw, grove *trees, loam_error *error)
{
    loam_renderer *renderer = draw->renderer;
    const bool is_phone = renderer->desc.tier == LOAM_TIER_PHONE;
    draw->model = &renderer->scatter.models.models[trees->model];
    draw->radius = draw->rule->radius * (is_phone ? PHONE_RADIUS : 1);
    draw->card_distance = card_distance_of(draw->rule) * (is_phone ? PHONE_CARD_DISTANCE : 1);
    if (draw->view->is_coarse && isfinite(draw->card_distance)) {
        draw->card_distance = 1e-3;
    }
    const float4 shape = draw->model->shape;
    const double margin =
        (MAX(shape.x, fabsf(shape.y) + shape.z) + 1) * MAX(draw->rule->scale[0], draw->rule->scale[1]);
    draw->stand_count =
        lm_grove_stands(trees, &renderer->scene, draw->land, draw->view, margin, draw->radius, draw->stands, error);
    return draw->stand_count == 0 || (draw->stand_count > 0 && draw_meshes(draw, error) &&
                                      (isinf(draw->card_distance) || draw_cards(draw, error)));
}

bool lm_scatter_draw(loam_renderer *renderer, const pass_view *view, bool as_casters, loam_error *error)
{
    const scene *shown = &renderer->scene;
    grove_draw draw = {.renderer = renderer, .view = view, .as_casters = as_casters};
    for (int32_t i = 0; scene_has(shown, LOAM_PASS_SCATTER) && i < shown->count * LOAM_SCATTER_RULES; i++) {
        draw.land = &shown->terrains[i / LOAM_SCATTER_RULES];
        draw.rule = &draw.land->properties.scatter.rules[i % LOAM_SCATTER_RULES];
        if (!is_in_range(draw.land, draw.rule) || (as_casters && !draw.rule->shadows)) {
            continue;
        }
        grove *trees = find_grove(&renderer->scatter, draw.land->handle, i % LOAM_SCATTER_RULES);
        if (trees->most_in_stand > 0 && !draw_grove(&draw, trees, error)) {
            return false;
        }
    }
    return true;
}

void lm_scatter_free(scatter_state *scatter, const gl_api *gl, const loam_allocator *allocator)
{
    while (scatter->groves) {
        grove *trees = scatter->groves;
        scatter->groves = trees->next;
        lm_grove_free(trees, gl, allocator);
    }
    lm_models_free(&scatter->models, gl, allocator);
    gl->DeleteVertexArrays(1, &scatter->card_array);
    lm_release(allocator, scatter->near);
}

uint64_t lm_scatter_bytes(const scatter_state *scatter)
{
    uint64_t bytes = lm_models_bytes(&scatter->models);
    for (const grove *trees = scatter->groves; trees; trees = trees->next) {
        for (const stand *part = trees->stands; part < trees->stands + GROVE_STANDS; part++) {
            bytes += part->buffer ? (uint64_t)part->count * sizeof *part->instances : 0;
        }
    }
    return bytes;
}
