// Drawing scatter: meshes near the camera, and cards beyond.
#pragma once

#include "render/vegetation/scatter_cells.h"

typedef struct scatter_state {
    model_library models;
    grove *groves;
    GLuint card_array;
    gpu_instance *near; ///< Room for those that are being sent to the GPU.
    size_t near_capacity;
} scatter_state;

typedef enum scatter_pass {
    SCATTER_COLOUR,
    SCATTER_MIRRORED,
    SCATTER_DEPTH,
    SCATTER_CANOPY,
} scatter_pass;

/// How a pass draws the instances of one model.
typedef struct model_draw {
    loam_renderer *renderer;
    const pass_view *view;
    scatter_pass pass;
    const gpu_model *model;
    loam_vec3 tint;
    double radius, card_distance, wind;
    bool is_hosts; ///< They are the frame's cards, with fades of their own.
} model_draw;

/// Readies each rule's grove, model and cards. It may change the framebuffer, the viewport and the depth function.
bool lm_scatter_prepare(loam_renderer *renderer, loam_error *error);

bool lm_scatter_draw(loam_renderer *renderer, const pass_view *view, scatter_pass pass, loam_error *error);

/// Metres out to which a rule is drawn in this frame, or 0.
double lm_scatter_radius(const loam_renderer *renderer, const scene_terrain *land, int32_t rule);

/// What ground.frag needs to paint woods beyond the farthest trees.
float4 lm_scatter_far_woods(const loam_renderer *renderer, const scene_terrain *land);

/// Makes a stand's instances those of the next draw of cards or stamps.
bool lm_scatter_bind_stand(loam_renderer *renderer, stand *part, loam_error *error);

/// Puts the program of meshes or of cards in use, with the model's textures and vertex array. NULL on failure.
const program *lm_model_begin(const model_draw *draw, program_kind kind, loam_error *error);
void lm_count_instances(const model_draw *draw, uint64_t count, uint64_t triangles_in_each);

void lm_scatter_free(scatter_state *scatter, const gl_api *gl, const loam_allocator *allocator);
uint64_t lm_scatter_bytes(const scatter_state *scatter);

// cards.c

bool lm_cards_prepare(loam_renderer *renderer, loam_error *error);
bool lm_cards_draw(loam_renderer *renderer, const pass_view *view, scatter_pass pass, loam_error *error);
