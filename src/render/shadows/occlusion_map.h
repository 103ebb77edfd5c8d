// One terrain shadow and occlusion map: a square of the scene's heights, seen from above, with the shadows that those
// heights cast (terrain_shadows.c) and their ambient occlusion (ambient_occlusion.c). It is computed on the CPU.
#pragma once

#include "render/scene/scene.h"

enum {
    OCCLUSION_MAP_RATIO = 4 ///< How many times closer each map's texels are than those of the next wider map.
};

/// The height of a texel that has neither ground nor sea.
#define NO_GROUND (-6e4f)

/// The channels of a texel, which loam_occlusion_at in light.glsl reads.
enum {
    SHADOW_DEPTH, ///< How far above the ground the shadow reaches. Negative in the sun.
    SHADOW_BLUR,  ///< The depth over which the shadow fades in.
    OPENNESS,     ///< Ambient occlusion, as the share of the sky that is open.
    GROUND_HEIGHT
};

/// Texel (0, 0) is at `corner`, in the world, and heights are measured from its y.
typedef struct occlusion_grid {
    loam_vec3 corner;
    double spacing;
    int32_t side;
} occlusion_grid;

typedef struct occlusion_map {
    occlusion_grid grid;
    float *heights;
    float *shadows;        ///< The height up to which each texel is in shadow.
    float *distances;      ///< How far off the hill is that casts that shadow, or 0 in the sun.
    uint16_t (*texels)[4]; ///< 16-bit floats, for the GPU.
    bool has_heights, has_shadows;
    uint64_t revision;       ///< Of the ground that it shows.
    int32_t frames_deferred; ///< The frames for which a wide change has been deferred.
} occlusion_map;

static inline loam_window all_texels(occlusion_grid grid)
{
    return (loam_window){0, 0, grid.side, grid.side};
}

// ambient_occlusion.c

/// Updates the ambient occlusion after the heights in `changed` have changed. Returns the texels that it has written.
loam_window lm_ambient_occlusion_update(occlusion_map *map, loam_window changed, const loam_job_hooks *jobs);

// terrain_shadows.c

/// Updates the shadows in the same way. Shadows from beyond the map's edges come from `wider`, which may be NULL.
loam_window lm_terrain_shadows_update(occlusion_map *map, loam_window changed, const occlusion_map *wider,
                                      loam_vec3 sun);
