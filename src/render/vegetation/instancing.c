#include "render/vegetation/instancing.h"

#include <assert.h>
#include <stdlib.h>

// A mesh starts to cross-fade into its impostor at this share of the impostor distance.
#define CROSS_FADE_START 0.8
// Metres that the eye must move, besides half a scatter cell's distance, before that cell is sorted again.
#define RESORTING_DISTANCE 40.0

// The direction that impostors face in a depth pass. Its viewer looks along the matrix's w row or, in an orthographic
// view, its z row.
static loam_vec3 towards_viewer(const matrix4 *matrix)
{
    const float *at = matrix->at;
    loam_vec3 along = {at[3], at[7], at[11]};
    along = vec3_length(along) > 0 ? along : (loam_vec3){at[2], at[6], at[10]};
    return vec3_scale(along, (along.y > 0 ? 1 : -1) / MAX(vec3_length(along), 1e-30));
}

static void bind_impostor_array(scatter_state *scatter, const gl_api *gl)
{
    if (!scatter->impostor_array) {
        gl->GenVertexArrays(1, &scatter->impostor_array);
    }
    gl->BindVertexArray(scatter->impostor_array);
}

// scatter.glsl says what each of the `settings` is.
const program *lm_model_begin(const model_draw *draw, program_kind kind, loam_error *error)
{
    const render_context *context = draw->context;
    const gl_api *gl = context->gl;
    const gpu_model *model = draw->model;
    const program *used =
        lm_program_use(gl, context->programs, kind, draw->pass == SCATTER_DEPTH ? OPTION_DEPTH_ONLY : 0, error);
    if (!used) {
        return NULL;
    }
    const double impostor_distance = MIN(draw->impostor_distance, 1e9);
    const float4 settings[] = {
        {0},
        to_float4(draw->tint, model->species_count),
        {(float)(CROSS_FADE_START * impostor_distance), (float)impostor_distance, (float)MIN(draw->radius, 1e12),
         (float)draw->wind},
        to_float4(towards_viewer(&draw->view->matrix), fmod(context->scene->frame.time, TIME_PERIOD)),
        {context->is_multisampled && draw->pass == SCATTER_COLOUR, (float)draw->view->drop, draw->is_from_host, 0},
        model->species[0].shape,
        model->species[1].shape,
        model->species[2].shape,
        {model->species[0].foot_width, model->species[1].foot_width, model->species[2].foot_width, 0},
        {model->species[0].top_width, model->species[1].top_width, model->species[2].top_width, 0}};
    gl->UniformMatrix4fv(used->matrix, 1, GL_FALSE, draw->view->matrix.at);
    gl->Uniform4fv(used->settings, COUNT_OF(settings), &settings[0].x);
    if (kind == PROGRAM_IMPOSTOR) {
        assert(model->impostor_colours.name);
        bind_impostor_array(draw->scatter, gl);
        lm_texture_bind(gl, &model->impostor_colours, UNIT_IMPOSTOR_COLOURS);
        lm_texture_bind(gl, &model->impostor_normals, UNIT_IMPOSTOR_NORMALS);
    } else {
        gl->BindVertexArray(model->vertex_array);
        lm_texture_bind(gl, &model->images, UNIT_MODEL);
    }
    return used;
}

void lm_count_instances(const model_draw *draw, uint64_t count, uint64_t triangles_in_each)
{
    if (draw->pass == SCATTER_COLOUR) {
        draw->context->stats->instances += count;
        draw->context->stats->triangles += count * triangles_in_each;
    }
}

static int by_range(const void *first, const void *second)
{
    const gpu_instance *a = first, *b = second;
    const float one = a->x * a->x + a->z * a->z, other = b->x * b->x + b->z * b->z;
    return (one > other) - (one < other);
}

void lm_instances_sort(gpu_instance *instances, size_t count)
{
    qsort(instances, count, sizeof *instances, by_range);
}

// The buffer is sorted from near to far, so that near impostors hide most of the rest. It is sorted again once the eye
// has moved far, compared with the cell's distance.
bool lm_scatter_bind_cell(scatter_state *scatter, const render_context *context, scatter_cell *cell, loam_error *error)
{
    const gl_api *gl = context->gl;
    const loam_vec3 eye = context->scene->camera.eye;
    if (!cell->buffer) {
        gl->GenBuffers(1, &cell->buffer);
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, cell->buffer);
    if (!cell->is_uploaded ||
        vec3_length(vec3_subtract(eye, cell->sorted_from)) > RESORTING_DISTANCE + 0.5 * cell->distance) {
        if (!RESERVE(context->scene->allocator, scatter->staging, scatter->staging_capacity, (size_t)cell->count,
                     error)) {
            return false;
        }
        const float4 origin = to_float4(vec3_subtract(cell->origin, eye), 0);
        for (int32_t i = 0; i < cell->count; i++) {
            scatter->staging[i] = moved_instance(cell->instances[i], origin);
        }
        lm_instances_sort(scatter->staging, (size_t)cell->count);
        gl->BufferData(GL_ARRAY_BUFFER, cell->count * (GLsizeiptr)sizeof *scatter->staging, scatter->staging,
                       GL_STATIC_DRAW);
        cell->sorted_from = eye;
        cell->is_uploaded = true;
    }
    bind_impostor_array(scatter, gl);
    lm_point_at_instances(gl, 0);
    return true;
}
