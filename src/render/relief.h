// Relief maps: the whole scene from above, at a few scales, with the shadows that its hills cast and the sky that they
// hide. They are made on the CPU, and again only when the ground, the sun or the camera's surroundings have changed.
#pragma once

#include "render/gl.h"
#include "render/scene.h"

enum {
    RELIEF_MAPS = 4
};

/// Texel (0, 0) is at `corner`, in the world, and heights are measured from its y.
typedef struct relief_grid {
    loam_vec3 corner;
    double spacing;
    int32_t side;
} relief_grid;

typedef struct relief_map {
    relief_grid grid;
    float *heights;
    float *shadows; ///< The height up to which each texel is in shadow.
    uint16_t (*texels)[4];
    bool has_heights, has_shadows;
} relief_map;

typedef struct relief {
    texture texture;
    relief_map maps[RELIEF_MAPS]; ///< The widest first. It covers the scene, and the others follow the camera.
    int32_t count;
    uint64_t layout_hash; ///< Of which terrains there are, and where.
    uint64_t ground_hash; ///< Of their ground as the maps have it.
    uint64_t seen_hash;   ///< Of their ground in the last frame.
    int32_t edited_frames;
    loam_vec3 sun;
} relief;

bool lm_relief_update(relief *maps, const gl_api *gl, const scene *shown, int32_t side, loam_error *error);
void lm_relief_free(relief *maps, const gl_api *gl, const loam_allocator *allocator);

/// The height of the highest ground or sea at each texel.
bool lm_relief_read_heights(const scene *shown, relief_grid grid, float *heights, loam_error *error);

/// Where there is neither.
#define RELIEF_VOID (-6e4f)
