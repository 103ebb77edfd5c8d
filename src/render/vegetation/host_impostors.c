// The host's own cards. Each is an instance whose lean stands for its fade.
#include "base/error.h"
#include "render/renderer.h"

static bool check_card(const loam_card *card, int32_t index, loam_error *error)
{
    const bool is_sound = card->model && isfinite(vec3_length(card->position)) && isfinite(card->turn) &&
                          card->scale > 0 && card->scale <= 1e6 && card->fade >= 0 && card->fade <= 1;
    return is_sound || FAIL(error, LOAM_ERROR_ARGUMENT,
                            "card %d needs a model, a position and turn that are numbers, a scale above 0 and a fade "
                            "from 0 to 1",
                            index);
}

// How many cards from `first` on show one model.
static int32_t run_length(const loam_frame *frame, int32_t first)
{
    int32_t end = first + 1;
    while (end < frame->card_count && strcmp(frame->cards[end].model, frame->cards[first].model) == 0) {
        end++;
    }
    return end - first;
}

bool lm_cards_prepare(loam_renderer *renderer, loam_error *error)
{
    const loam_frame *frame = &renderer->scene.frame;
    if (frame->card_count > 0 && !frame->cards) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the frame has a count of cards, but its cards are NULL");
    }
    for (int32_t i = 0; i < frame->card_count; i++) {
        if (!check_card(&frame->cards[i], i, error)) {
            return false;
        }
    }
    for (int32_t first = 0; first < frame->card_count; first += run_length(frame, first)) {
        const int32_t model = lm_models_find(renderer, frame->cards[first].model, error);
        if (model < 0 || !lm_model_photograph(renderer, model, error)) {
            return false;
        }
    }
    return true;
}

static bool draw_run(const model_draw *draw, const loam_card *cards, int32_t count, loam_error *error)
{
    loam_renderer *renderer = draw->renderer;
    const gl_api *gl = &renderer->gl;
    scatter_state *scatter = &renderer->scatter;
    if (!RESERVE(renderer->scene.allocator, scatter->near, scatter->near_capacity, (size_t)count, error) ||
        !lm_model_begin(draw, PROGRAM_CARD, error)) {
        return false;
    }
    for (int32_t i = 0; i < count; i++) {
        const float4 foot = to_float4(vec3_subtract(cards[i].position, renderer->scene.camera.eye), cards[i].scale);
        const float turn = (float)(fmod(cards[i].turn, 360) * PI / 180);
        scatter->near[i] = (gpu_instance){foot.x, foot.y, foot.z, foot.w, (float)cards[i].fade, 0, turn, 0};
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, scatter->models.instance_buffer);
    gl->BufferData(GL_ARRAY_BUFFER, count * (GLsizeiptr)sizeof *scatter->near, scatter->near, GL_STREAM_DRAW);
    lm_point_at_instances(gl, 0);
    gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
    lm_count_instances(draw, (uint64_t)count, 2);
    return true;
}

bool lm_cards_draw(loam_renderer *renderer, const pass_view *view, scatter_pass pass, loam_error *error)
{
    const loam_frame *frame = &renderer->scene.frame;
    for (int32_t first = 0, count = 0; pass != SCATTER_CANOPY && first < frame->card_count; first += count) {
        count = run_length(frame, first);
        const int32_t model = lm_models_find(renderer, frame->cards[first].model, error);
        const model_draw draw = {.renderer = renderer,
                                 .view = view,
                                 .pass = pass,
                                 .model = &renderer->scatter.models.models[model],
                                 .tint = {1, 1, 1},
                                 .radius = INFINITY,
                                 .is_hosts = true};
        if (!draw_run(&draw, frame->cards + first, count, error)) {
            return false;
        }
    }
    return true;
}
