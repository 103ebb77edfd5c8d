// What every pass is given besides its own state. Only the files directly in src/render see the whole renderer.
#pragma once

#include "base/memory.h"
#include "render/gpu/programs.h"
#include "render/scene/scene.h"

typedef struct render_context {
    const gl_api *gl;
    program_set *programs;
    scene *scene;
    loam_renderer_stats *stats; ///< The camera's colour passes add what they draw.
    const texture *noise;
    GLuint empty_vertex_array; ///< For draws that make their vertices from gl_VertexID.
    loam_tier tier;
    /// These describe the host's framebuffer in the latest loam_render. Depth passes use them too, to get its LOD.
    double aspect, pixels_per_radian;
    bool is_multisampled;
} render_context;

/// Makes room for `needed` items in the array `items`, which grows. After a failure the array is as it was.
#define RESERVE(allocator, items, capacity, needed, error)                                                             \
    lm_array_reserve(allocator, &(items), &(capacity), needed, sizeof *(items), error)
