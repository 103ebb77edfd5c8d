// The terrain shadow and occlusion maps (LOAM_PASS_RELIEF), which give hills their shadows at any distance and valleys
// their ambient occlusion. They are nested like a clipmap. A map is computed again when the sun moves or the camera
// leaves its middle, and in part where the ground changes.
#pragma once

#include "render/gpu/gl.h"
#include "render/shadows/occlusion_map.h"

enum {
    OCCLUSION_MAPS = 4
};

typedef struct occlusion_maps {
    texture texture;
    occlusion_map maps[OCCLUSION_MAPS]; ///< The widest first. It covers the scene, and the others follow the camera.
    int32_t planned;                    ///< How many maps are allocated.
    int32_t count;        ///< How many can be used. In a world that never waits, the rest may lack their ground.
    uint64_t layout_hash; ///< Of which terrains there are, and where.
    uint64_t revision;    ///< Of their ground in the last frame.
    loam_vec3 sun;
} occlusion_maps;

/// `side` is a map's size in texels. The scene must have a terrain.
bool lm_occlusion_maps_update(occlusion_maps *maps, const gl_api *gl, scene *shown, int32_t side, loam_error *error);
void lm_occlusion_maps_free(occlusion_maps *maps, const gl_api *gl, const loam_allocator *allocator);
