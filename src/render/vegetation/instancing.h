// What all instanced draws of a model share: the program with its uniforms, and the buffers of instances.
#pragma once

#include "render/vegetation/scatter.h"

typedef enum scatter_pass {
    SCATTER_COLOUR,
    SCATTER_REFLECTION,
    SCATTER_DEPTH,
} scatter_pass;

/// How one pass draws the instances of one model.
typedef struct model_draw {
    const render_context *context;
    scatter_state *scatter;
    const pass_view *view;
    scatter_pass pass;
    const gpu_model *model;
    loam_vec3 tint;
    double radius, impostor_distance, wind;
    bool is_from_host; ///< The instances are the host's impostors, which carry their own fades.
} model_draw;

/// Makes PROGRAM_MODEL or PROGRAM_IMPOSTOR current, with the model's uniforms, textures and vertex array. Returns NULL
/// on failure.
const program *lm_model_begin(const model_draw *draw, program_kind kind, loam_error *error);

/// Makes a scatter cell's instances those of the next draw of impostors or canopy stamps, uploading them if need be.
bool lm_scatter_bind_cell(scatter_state *scatter, const render_context *context, scatter_cell *cell, loam_error *error);

/// Sorts instances whose positions are relative to the eye, from near to far.
void lm_instances_sort(gpu_instance *instances, size_t count);

/// Adds to the frame's statistics, if this is the colour pass.
void lm_count_instances(const model_draw *draw, uint64_t count, uint64_t triangles_in_each);

static inline gpu_instance moved_instance(gpu_instance instance, float4 offset)
{
    instance.x += offset.x;
    instance.y += offset.y;
    instance.z += offset.z;
    return instance;
}
