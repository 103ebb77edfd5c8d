#include "render/renderer.h"

#include <loam/scatter.h>
#include <stdlib.h>

// A mesh has dissolved into its card at the card distance, and starts to at this share of it.
#define DISSOLVE_START 0.8
#define RESORTING_DISTANCE 40.0
// Meshes that look larger than this, in radians, are drawn one at a time, up to so many of a rule.
#define LARGE_MESH 0.25
#define MOST_LARGE_MESHES 128
#define PHONE_RADIUS 0.5
#define PHONE_CARD_DISTANCE 0.4

typedef struct grove_draw {
    model_draw common;
    const scene_terrain *land;
    const loam_scatter_rule *rule;
    stand *stands[GROVE_STANDS];
    int32_t stand_count;
} grove_draw;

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
    return rule->density > 0 && land->has_scatter && land->viewer.clearance < rule->radius;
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
           (isinf(loam_scatter_card_distance(rule)) || lm_model_photograph(renderer, trees->model, error));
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
    for (int32_t i = 0; scene_has(shown, LOAM_PASS_SCATTER) && i < shown->count * LOAM_MAX_SCATTER_RULES; i++) {
        const scene_terrain *land = &shown->terrains[i / LOAM_MAX_SCATTER_RULES];
        const int32_t rule = i % LOAM_MAX_SCATTER_RULES;
        if (is_in_range(land, &land->properties.scatter.rules[rule]) && !prepare_grove(renderer, land, rule, error)) {
            return false;
        }
    }
    return !scene_has(shown, LOAM_PASS_SCATTER) || lm_cards_prepare(renderer, error);
}

// Cards face the viewer of a depth pass, who looks along the matrix's w or, without perspective, its z.
static loam_vec3 towards_viewer(const matrix4 *matrix)
{
    const float *at = matrix->at;
    loam_vec3 along = {at[3], at[7], at[11]};
    along = vec3_length(along) > 0 ? along : (loam_vec3){at[2], at[6], at[10]};
    return vec3_scale(along, (along.y > 0 ? 1 : -1) / MAX(vec3_length(along), 1e-30));
}

static void bind_card_array(loam_renderer *renderer)
{
    if (!renderer->scatter.card_array) {
        renderer->gl.GenVertexArrays(1, &renderer->scatter.card_array);
    }
    renderer->gl.BindVertexArray(renderer->scatter.card_array);
}

// `settings` is as scatter.glsl has it.
const program *lm_model_begin(const model_draw *draw, program_kind kind, loam_error *error)
{
    loam_renderer *renderer = draw->renderer;
    const gl_api *gl = &renderer->gl;
    const gpu_model *model = draw->model;
    const program *used =
        lm_program_use(gl, &renderer->programs, kind, draw->pass == SCATTER_DEPTH ? OPTION_DEPTH_ONLY : 0, error);
    if (!used) {
        return NULL;
    }
    const double card_distance = MIN(draw->card_distance, 1e9);
    const float4 settings[] = {
        {0},
        to_float4(draw->tint, model->species_count),
        {(float)(DISSOLVE_START * card_distance), (float)card_distance, (float)MIN(draw->radius, 1e12),
         (float)draw->wind},
        to_float4(towards_viewer(&draw->view->matrix), fmod(renderer->scene.frame.time, TIME_PERIOD)),
        {renderer->is_multisampled && draw->pass == SCATTER_COLOUR, (float)draw->view->drop, draw->is_hosts, 0},
        model->species[0].shape,
        model->species[1].shape,
        model->species[2].shape,
        {model->species[0].foot_width, model->species[1].foot_width, model->species[2].foot_width, 0},
        {model->species[0].top_width, model->species[1].top_width, model->species[2].top_width, 0}};
    gl->UniformMatrix4fv(used->matrix, 1, GL_FALSE, draw->view->matrix.at);
    gl->Uniform4fv(used->settings, COUNT_OF(settings), &settings[0].x);
    if (kind == PROGRAM_CARD) {
        bind_card_array(renderer);
        lm_texture_bind(gl, &model->card_colours, UNIT_CARD_COLOURS);
        lm_texture_bind(gl, &model->card_normals, UNIT_CARD_NORMALS);
    } else {
        gl->BindVertexArray(model->vertex_array);
        lm_texture_bind(gl, &model->images, UNIT_MODEL);
    }
    return used;
}

void lm_count_instances(const model_draw *draw, uint64_t count, uint64_t triangles_in_each)
{
    if (draw->pass == SCATTER_COLOUR) {
        draw->renderer->stats.instances += count;
        draw->renderer->stats.triangles += count * triangles_in_each;
    }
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
    const model_draw *common = &draw->common;
    const loam_vec3 eye = common->renderer->scene.camera.eye;
    const float4 origin = to_float4(vec3_subtract(part->origin, eye), MIN(common->radius, common->card_distance));
    const float4 shape = common->model->shape;
    const double reach = hypotf(shape.x, shape.z) + fabsf(shape.y) * draw->rule->align + 1;
    size_t count = 0;
    for (const gpu_instance *instance = part->instances; instance < part->instances + part->count; instance++) {
        const float x = instance->x + origin.x, y = instance->y + origin.y, z = instance->z + origin.z;
        if (x * x + y * y + z * z < origin.w * origin.w &&
            lm_view_sees(common->view, vec3_add(eye, (loam_vec3){x, y + shape.y * instance->scale, z}),
                         reach * instance->scale)) {
            picked[count++] = moved_instance(*instance, origin);
        }
    }
    return count;
}

// Draws instances from the bound array buffer. `order` is 0 for the model's own, and otherwise 1 + a sorted one.
static void draw_instances(const model_draw *draw, int32_t species_index, int32_t order, size_t first, size_t count)
{
    const gl_api *gl = &draw->renderer->gl;
    const gpu_species *species = &draw->model->species[species_index];
    const int32_t first_index = species->first_index + order * draw->model->order_length;
    lm_point_at_instances(gl, first);
    gl->DrawElementsInstanced(GL_TRIANGLES, species->index_count, GL_UNSIGNED_INT,
                              buffer_offset((size_t)first_index * sizeof(uint32_t)), (GLsizei)count);
    lm_count_instances(draw, count, (uint64_t)species->index_count / 3);
}

// The sorted order that suits the eye's bearing to an instance.
static int32_t order_for(const gpu_instance *instance)
{
    const float sine = sinf(instance->turn), cosine = cosf(instance->turn);
    const float x = cosine * instance->x - sine * instance->z, z = sine * instance->x + cosine * instance->z;
    return fabsf(x) > fabsf(z) ? (x > 0 ? 0 : 2) : (z > 0 ? 1 : 3);
}

// Of instances in order of range, how many of the first are worth a draw of their own.
static size_t count_large(const gpu_model *model, const gpu_instance *near, size_t count)
{
    const double size = 2 * MAX(model->shape.x, model->shape.z);
    size_t large = 0;
    for (size_t i = 0; i < MIN(count, MOST_LARGE_MESHES); i++) {
        const loam_vec3 foot = {near[i].x, near[i].y, near[i].z};
        large = size * near[i].scale > LARGE_MESH * vec3_length(foot) ? i + 1 : large;
    }
    return large;
}

// Leaves lie many deep, and those that come after nearer ones are neither lit nor written. So the first `large` go
// one by one, each from front to back, and only the rest by species. `room` is for as many again.
static void draw_near(const model_draw *draw, const gpu_instance *near, size_t count, size_t large, gpu_instance *room)
{
    const gl_api *gl = &draw->renderer->gl;
    const gpu_model *model = draw->model;
    size_t starts[LOAM_MAX_SPECIES + 1] = {large};
    memcpy(room, near, large * sizeof *room);
    for (int32_t species = 0; species < model->species_count; species++) {
        starts[species + 1] = starts[species];
        for (size_t i = large; i < count; i++) {
            if (species_of(model, &near[i]) == species) {
                room[starts[species + 1]++] = near[i];
            }
        }
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, draw->renderer->scatter.models.instance_buffer);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *room), room, GL_STREAM_DRAW);
    for (size_t i = 0; i < large; i++) {
        draw_instances(draw, species_of(model, &near[i]), 1 + order_for(&near[i]), i, 1);
    }
    for (int32_t species = 0; species < model->species_count; species++) {
        if (starts[species + 1] > starts[species]) {
            draw_instances(draw, species, 0, starts[species], starts[species + 1] - starts[species]);
        }
    }
}

static bool draw_meshes(const grove_draw *draw, loam_error *error)
{
    scatter_state *scatter = &draw->common.renderer->scatter;
    const loam_allocator *allocator = draw->common.renderer->scene.allocator;
    size_t count = 0;
    for (int32_t i = 0; i < draw->stand_count; i++) {
        const stand *part = draw->stands[i];
        if (part->distance < draw->common.card_distance) {
            if (!RESERVE(allocator, scatter->near, scatter->near_capacity, 2 * (count + (size_t)part->count), error)) {
                return false;
            }
            count += pick_near(draw, part, scatter->near + count);
        }
    }
    if (count == 0 || !lm_model_begin(&draw->common, PROGRAM_MODEL, error)) {
        return count == 0;
    }
    size_t large = 0;
    if (draw->common.pass != SCATTER_DEPTH) {
        qsort(scatter->near, count, sizeof *scatter->near, by_range);
        large = draw->common.pass == SCATTER_COLOUR ? count_large(draw->common.model, scatter->near, count) : 0;
    }
    draw_near(&draw->common, scatter->near, count, large, scatter->near + count);
    return true;
}

// Cards that come nearest first hide most of the rest. They are sorted again once the eye has moved far, for the
// stand's distance.
bool lm_scatter_bind_stand(loam_renderer *renderer, stand *part, loam_error *error)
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
    bind_card_array(renderer);
    lm_point_at_instances(gl, 0);
    return true;
}

// Whole stands are drawn, and the vertex shader drops the cards that are too near or too far.
static bool draw_cards(const grove_draw *draw, loam_error *error)
{
    loam_renderer *renderer = draw->common.renderer;
    const gl_api *gl = &renderer->gl;
    const program *used = lm_model_begin(&draw->common, PROGRAM_CARD, error);
    for (int32_t i = 0; used && i < draw->stand_count; i++) {
        stand *part = draw->stands[i];
        if (!lm_scatter_bind_stand(renderer, part, error)) {
            return false;
        }
        const float4 origin = to_float4(vec3_subtract(part->sorted_from, renderer->scene.camera.eye), 0);
        gl->Uniform4fv(used->settings, 1, &origin.x);
        gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, part->count);
        lm_count_instances(&draw->common, (uint64_t)part->count, 2);
    }
    return used != NULL;
}

static bool draw_grove(grove_draw *draw, grove *trees, loam_error *error)
{
    model_draw *common = &draw->common;
    loam_renderer *renderer = common->renderer;
    const loam_scatter_rule *rule = draw->rule;
    common->model = &renderer->scatter.models.models[trees->model];
    common->tint = (loam_vec3){rule->tint[0], rule->tint[1], rule->tint[2]};
    common->wind = draw->land->properties.grass.wind;
    common->card_distance =
        loam_scatter_card_distance(rule) * (renderer->desc.tier == LOAM_TIER_PHONE ? PHONE_CARD_DISTANCE : 1);
    if (common->view->is_coarse && isfinite(common->card_distance)) {
        common->card_distance = 1e-3;
    }
    const float4 shape = common->model->shape;
    const double margin = (MAX(shape.x, fabsf(shape.y) + shape.z) + 1) * MAX(rule->scale[0], rule->scale[1]);
    draw->stand_count =
        lm_grove_stands(trees, &renderer->scene, draw->land, common->view, margin, common->radius, draw->stands, error);
    if (draw->stand_count <= 0) {
        return draw->stand_count == 0;
    }
    if (common->pass == SCATTER_CANOPY) {
        return lm_canopy_stamp(renderer, common->model, draw->stands, draw->stand_count, error);
    }
    return draw_meshes(draw, error) && (isinf(common->card_distance) || draw_cards(draw, error));
}

double lm_scatter_radius(const loam_renderer *renderer, const scene_terrain *land, int32_t rule)
{
    const loam_scatter_rule *placing = &land->properties.scatter.rules[rule];
    const grove *trees = find_grove(&renderer->scatter, land->handle, rule);
    const bool is_drawn = scene_has(&renderer->scene, LOAM_PASS_SCATTER) && is_in_range(land, placing) && trees &&
                          trees->most_in_stand > 0;
    return is_drawn ? placing->radius * (renderer->desc.tier == LOAM_TIER_PHONE ? PHONE_RADIUS : 1) : 0;
}

// The first rule's woods, where it plants a forest. They have its patches' size and cover, but not their places.
float4 lm_scatter_far_woods(const loam_renderer *renderer, const scene_terrain *land)
{
    const loam_scatter_rule *rule = &land->properties.scatter.rules[0];
    if (!scene_has(&renderer->scene, LOAM_PASS_SCATTER) || !land->has_scatter || rule->density < 0.5 ||
        rule->cover <= 0 || rule->layer != LOAM_FOOTING_TURF || rule->biome[0]) {
        return (float4){0};
    }
    const double radius = rule->radius * (renderer->desc.tier == LOAM_TIER_PHONE ? PHONE_RADIUS : 1);
    const double period = MIN(exp2(round(log2(16 * rule->patch_size))), PATTERN_PERIOD);
    return (float4){(float)(1 / MAX(radius, 1000)), (float)(1 / period), (float)(3.2 * (rule->cover - 0.4)),
                    (float)(1 / MAX(rule->heights[1], 1))};
}

bool lm_scatter_draw(loam_renderer *renderer, const pass_view *view, scatter_pass pass, loam_error *error)
{
    const scene *shown = &renderer->scene;
    if (!scene_has(shown, LOAM_PASS_SCATTER)) {
        return true;
    }
    grove_draw draw = {.common = {.renderer = renderer, .view = view, .pass = pass}};
    for (int32_t i = 0; i < shown->count * LOAM_MAX_SCATTER_RULES; i++) {
        const int32_t rule = i % LOAM_MAX_SCATTER_RULES;
        draw.land = &shown->terrains[i / LOAM_MAX_SCATTER_RULES];
        draw.rule = &draw.land->properties.scatter.rules[rule];
        draw.common.radius = lm_scatter_radius(renderer, draw.land, rule);
        const bool is_wanted = draw.rule->shadows || pass == SCATTER_COLOUR || pass == SCATTER_MIRRORED;
        if (draw.common.radius > 0 && is_wanted &&
            !draw_grove(&draw, find_grove(&renderer->scatter, draw.land->handle, rule), error)) {
            return false;
        }
    }
    return lm_cards_draw(renderer, view, pass, error);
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
