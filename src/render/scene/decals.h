// Chooses the decals that a frame draws, and culls them against pieces of ground.
#pragma once

#include "render/scene/scene.h"

/// Checks the frame's decals, and keeps the nearest in the scene.
bool lm_decals_choose(scene *shown, loam_error *error);

/// Returns a bit for each of the scene's decals that may touch `box`, which is in the space of `transform`.
uint32_t lm_decals_in_box(const scene *shown, const loam_transform *transform, loam_box box);

/// The layout of `struct decal` in terrain.glsl.
typedef struct decal_uniforms {
    float4 centre, axes, colour, kind;
} decal_uniforms;

decal_uniforms lm_decal_describe(const scene *shown, const loam_decal *decal, int32_t texture_index);
