// Scattered vegetation and rocks: keeps an instance batch and a model ready for each scatter rule, and finds the
// scatter cells that a view needs. scatter_draw.c draws them.
#pragma once

#include "render/vegetation/scatter_cells.h"

typedef struct scatter_state {
    model_library models;
    instance_batch *batches; ///< A linked list.
    GLuint impostor_array;   ///< The vertex array of impostors and canopy stamps, which have only instance attributes.
    gpu_instance *staging;   ///< Scratch space for instances on their way to the GPU.
    size_t staging_capacity;
} scatter_state;

/// The part of one rule's instance batch that a view needs.
typedef struct visible_batch {
    const scene_terrain *land;
    const loam_scatter_rule *rule;
    const gpu_model *model;
    double radius;
    scatter_cell *cells[BATCH_CELLS]; ///< Nearest first.
    int32_t cell_count;
} visible_batch;

/// Readies each rule's batch, model and impostors, and those of the host's impostors. It may change the framebuffer,
/// the viewport and the depth function.
bool lm_scatter_prepare(scatter_state *scatter, const render_context *context, loam_error *error);

/// Metres out to which a rule is drawn in this frame, or 0.
double lm_scatter_radius(const scatter_state *scatter, const render_context *context, const scene_terrain *land,
                         int32_t rule);

/// Culls a rule's scatter cells against a view. It finds none for a rule that is not drawn in this frame.
bool lm_scatter_find_visible(scatter_state *scatter, const render_context *context, const pass_view *view,
                             const scene_terrain *land, int32_t rule, visible_batch *found, loam_error *error);

/// For terrain.glsl: how forest is painted on the ground beyond the farthest impostors.
float4 lm_scatter_far_forest(const render_context *context, const scene_terrain *land);

void lm_scatter_free(scatter_state *scatter, const gl_api *gl, const loam_allocator *allocator);
uint64_t lm_scatter_bytes(const scatter_state *scatter);
