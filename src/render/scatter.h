// Drawing scatter: meshes near the camera, and cards beyond.
#pragma once

#include "render/groves.h"

typedef struct scatter_state {
    model_library models;
    grove *groves;
    GLuint card_array;
    gpu_instance *near; ///< Room for those that are being sent to the GPU.
    size_t near_capacity;
} scatter_state;

/// Readies each rule's grove, model and cards. It may change the framebuffer, the viewport and the depth function.
bool lm_scatter_prepare(loam_renderer *renderer, loam_error *error);

bool lm_scatter_draw(loam_renderer *renderer, const pass_view *view, bool as_casters, loam_error *error);
void lm_scatter_free(scatter_state *scatter, const gl_api *gl, const loam_allocator *allocator);
uint64_t lm_scatter_bytes(const scatter_state *scatter);
