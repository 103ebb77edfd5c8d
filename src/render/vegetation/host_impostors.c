#include "render/vegetation/host_impostors.h"

#include "base/error.h"
#include "render/models/impostor_bake.h"

#include <assert.h>

static bool check_card(const loam_card *card, int32_t index, loam_error *error)
{
    const bool is_sound = card->model && isfinite(vec3_length(card->position)) && isfinite(card->turn) &&
                          card->scale > 0 && card->scale <= 1e6 && card->fade >= 0 && card->fade <= 1;
    return is_sound || FAIL(error, LOAM_ERROR_ARGUMENT,
                            "card %d needs a model, a position and turn that are numbers, a scale above 0 and a fade "
                            "from 0 to 1",
                            index);
}

// Counts the consecutive impostors, from `first` on, that show the same model. They share a draw call.
static int32_t run_length(const loam_frame *frame, int32_t first)
{
    int32_t end = first + 1;
    while (end < frame->card_count && strcmp(frame->cards[end].model, frame->cards[first].model) == 0) {
        end++;
    }
    return end - first;
}

bool lm_host_impostors_prepare(model_library *library, const render_context *context, loam_error *error)
{
    const loam_frame *frame = &context->scene->frame;
    if (frame->card_count > 0 && !frame->cards) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the frame has a count of cards, but its cards are NULL");
    }
    for (int32_t i = 0; i < frame->card_count; i++) {
        if (!check_card(&frame->cards[i], i, error)) {
            return false;
        }
    }
    for (int32_t first = 0; first < frame->card_count; first += run_length(frame, first)) {
        const int32_t model = lm_models_find(library, context, frame->cards[first].model, error);
        if (model < 0 || !lm_impostor_bake(library, context, model, error)) {
            return false;
        }
    }
    return true;
}

static bool draw_run(const model_draw *draw, const loam_card *cards, int32_t count, loam_error *error)
{
    const render_context *context = draw->context;
    const gl_api *gl = context->gl;
    scatter_state *scatter = draw->scatter;
    if (!RESERVE(context->scene->allocator, scatter->staging, scatter->staging_capacity, (size_t)count, error) ||
        !lm_model_begin(draw, PROGRAM_IMPOSTOR, error)) {
        return false;
    }
    for (int32_t i = 0; i < count; i++) {
        const float4 foot = to_float4(vec3_subtract(cards[i].position, context->scene->camera.eye), cards[i].scale);
        const float turn = (float)(fmod(cards[i].turn, 360) * PI / 180);
        scatter->staging[i] = (gpu_instance){foot.x, foot.y, foot.z, foot.w, (float)cards[i].fade, 0, turn, 0};
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, scatter->models.instance_buffer);
    gl->BufferData(GL_ARRAY_BUFFER, count * (GLsizeiptr)sizeof *scatter->staging, scatter->staging, GL_STREAM_DRAW);
    lm_point_at_instances(gl, 0);
    gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
    lm_count_instances(draw, (uint64_t)count, 2);
    return true;
}

bool lm_host_impostors_draw(scatter_state *scatter, const render_context *context, const pass_view *view,
                            scatter_pass pass, loam_error *error)
{
    const loam_frame *frame = &context->scene->frame;
    for (int32_t first = 0, count = 0; first < frame->card_count; first += count) {
        count = run_length(frame, first);
        const int32_t model = lm_models_find(&scatter->models, context, frame->cards[first].model, error);
        assert(model >= 0); // It was loaded when the frame was prepared.
        const model_draw draw = {.context = context,
                                 .scatter = scatter,
                                 .view = view,
                                 .pass = pass,
                                 .model = &scatter->models.models[model],
                                 .tint = {1, 1, 1},
                                 .radius = INFINITY,
                                 .is_from_host = true};
        if (!draw_run(&draw, frame->cards + first, count, error)) {
            return false;
        }
    }
    return true;
}
