#include "render/vegetation/scatter_draw.h"

#include "render/vegetation/host_impostors.h"

#include <assert.h>

// Meshes that look larger than this many radians get a draw call each, up to a limit for each batch.
#define LARGE_MESH 0.25
#define MOST_LARGE_MESHES 128
// The phone tier changes to impostors at this share of the usual distance.
#define PHONE_IMPOSTOR_DISTANCE 0.4

// Copies out those of a cell's instances that are near enough for a mesh and pass frustum culling, relative to the eye.
static size_t pick_near(const model_draw *draw, const visible_batch *batch, const scatter_cell *cell,
                        gpu_instance *picked)
{
    const loam_vec3 eye = draw->context->scene->camera.eye;
    const float4 origin = to_float4(vec3_subtract(cell->origin, eye), MIN(draw->radius, draw->impostor_distance));
    const float4 shape = draw->model->shape;
    const double reach = hypotf(shape.x, shape.z) + fabsf(shape.y) * batch->rule->align + 1;
    size_t count = 0;
    for (const gpu_instance *instance = cell->instances; instance < cell->instances + cell->count; instance++) {
        const float x = instance->x + origin.x, y = instance->y + origin.y, z = instance->z + origin.z;
        if (x * x + y * y + z * z < origin.w * origin.w &&
            lm_frustum_sees_sphere(draw->view, vec3_add(eye, (loam_vec3){x, y + shape.y * instance->scale, z}),
                                   reach * instance->scale)) {
            picked[count++] = moved_instance(*instance, origin);
        }
    }
    return count;
}

// Draws instances from the bound array buffer. `order` is 0 for the model's own triangle order, or 1 + a sorted order.
static void draw_instances(const model_draw *draw, int32_t species_index, int32_t order, size_t first, size_t count)
{
    const gl_api *gl = draw->context->gl;
    const gpu_species *species = &draw->model->species[species_index];
    const int32_t first_index = species->first_index + order * draw->model->order_length;
    lm_point_at_instances(gl, first);
    gl->DrawElementsInstanced(GL_TRIANGLES, species->index_count, GL_UNSIGNED_INT,
                              buffer_offset((size_t)first_index * sizeof(uint32_t)), (GLsizei)count);
    lm_count_instances(draw, count, (uint64_t)species->index_count / 3);
}

// The sorted order that draws an instance's triangles from front to back, as the eye sees it.
static int32_t order_for(const gpu_instance *instance)
{
    const float sine = sinf(instance->turn), cosine = cosf(instance->turn);
    const float x = cosine * instance->x - sine * instance->z, z = sine * instance->x + cosine * instance->z;
    return fabsf(x) > fabsf(z) ? (x > 0 ? 0 : 2) : (z > 0 ? 1 : 3);
}

// Given instances from near to far, returns how many of the first look large enough for a draw call each.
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

// Foliage has much overdraw, and leaves that are drawn after nearer ones fail the depth test and cost little. So the
// first `large` instances are drawn one by one, each from front to back, and the rest in one call for each species.
// `room` is scratch space for `count` instances.
static void draw_near(const model_draw *draw, const gpu_instance *near, size_t count, size_t large, gpu_instance *room)
{
    const gl_api *gl = draw->context->gl;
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
    assert(starts[model->species_count] == count);
    gl->BindBuffer(GL_ARRAY_BUFFER, draw->scatter->models.instance_buffer);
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

static bool draw_meshes(const model_draw *draw, const visible_batch *batch, loam_error *error)
{
    scatter_state *scatter = draw->scatter;
    const loam_allocator *allocator = draw->context->scene->allocator;
    size_t count = 0;
    for (int32_t i = 0; i < batch->cell_count; i++) {
        const scatter_cell *cell = batch->cells[i];
        if (cell->distance < draw->impostor_distance) {
            if (!RESERVE(allocator, scatter->staging, scatter->staging_capacity, 2 * (count + (size_t)cell->count),
                         error)) {
                return false;
            }
            count += pick_near(draw, batch, cell, scatter->staging + count);
        }
    }
    if (count == 0 || !lm_model_begin(draw, PROGRAM_MODEL, error)) {
        return count == 0;
    }
    size_t large = 0;
    if (draw->pass != SCATTER_DEPTH) {
        lm_instances_sort(scatter->staging, count);
        large = draw->pass == SCATTER_COLOUR ? count_large(draw->model, scatter->staging, count) : 0;
    }
    draw_near(draw, scatter->staging, count, large, scatter->staging + count);
    return true;
}

// Draws whole scatter cells as impostors. The vertex shader drops those that are too near or too far.
static bool draw_impostors(const model_draw *draw, const visible_batch *batch, loam_error *error)
{
    const render_context *context = draw->context;
    const gl_api *gl = context->gl;
    const program *used = lm_model_begin(draw, PROGRAM_IMPOSTOR, error);
    for (int32_t i = 0; used && i < batch->cell_count; i++) {
        scatter_cell *cell = batch->cells[i];
        if (!lm_scatter_bind_cell(draw->scatter, context, cell, error)) {
            return false;
        }
        const float4 origin = to_float4(vec3_subtract(cell->sorted_from, context->scene->camera.eye), 0);
        gl->Uniform4fv(used->settings, 1, &origin.x);
        gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, cell->count);
        lm_count_instances(draw, (uint64_t)cell->count, 2);
    }
    return used != NULL;
}

// Metres beyond which a rule's instances are impostors in this view, or infinity where the rule has none.
static double impostor_distance_for(const render_context *context, const pass_view *view, const loam_scatter_rule *rule)
{
    const double distance =
        loam_scatter_card_distance(rule) * (context->tier == LOAM_TIER_PHONE ? PHONE_IMPOSTOR_DISTANCE : 1);
    return view->is_coarse && isfinite(distance) ? 1e-3 : distance;
}

static bool draw_batch(model_draw *draw, const visible_batch *batch, loam_error *error)
{
    const loam_scatter_rule *rule = batch->rule;
    draw->model = batch->model;
    draw->radius = batch->radius;
    draw->tint = (loam_vec3){rule->tint[0], rule->tint[1], rule->tint[2]};
    draw->wind = batch->land->properties.grass.wind;
    draw->impostor_distance = impostor_distance_for(draw->context, draw->view, rule);
    return draw_meshes(draw, batch, error) && (isinf(draw->impostor_distance) || draw_impostors(draw, batch, error));
}

bool lm_scatter_draw(scatter_state *scatter, const render_context *context, const pass_view *view, scatter_pass pass,
                     loam_error *error)
{
    const scene *shown = context->scene;
    if (!scene_has(shown, LOAM_PASS_SCATTER)) {
        return true;
    }
    model_draw draw = {.context = context, .scatter = scatter, .view = view, .pass = pass};
    for (int32_t i = 0; i < shown->count * LOAM_MAX_SCATTER_RULES; i++) {
        const scene_terrain *land = &shown->terrains[i / LOAM_MAX_SCATTER_RULES];
        const int32_t rule = i % LOAM_MAX_SCATTER_RULES;
        if (pass == SCATTER_DEPTH && !land->properties.scatter.rules[rule].shadows) {
            continue;
        }
        visible_batch batch;
        if (!lm_scatter_find_visible(scatter, context, view, land, rule, &batch, error) ||
            (batch.cell_count > 0 && !draw_batch(&draw, &batch, error))) {
            return false;
        }
    }
    return lm_host_impostors_draw(scatter, context, view, pass, error);
}
