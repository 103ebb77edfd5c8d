// Choosing a frame's decals, and finding which of them reach a place.
#pragma once

#include "render/scene/scene.h"

/// Checks the frame's decals, and keeps the nearest in the scene.
bool lm_decals_choose(scene *shown, loam_error *error);

/// A bit for each of the scene's decals that may reach into a box of a terrain's.
uint32_t lm_decals_in_box(const scene *shown, const loam_transform *transform, loam_box box);

/// A decal as terrain.glsl has it.
typedef struct decal_uniforms {
    float4 centre, axes, colour, kind;
} decal_uniforms;

decal_uniforms lm_decal_describe(const scene *shown, const loam_decal *decal, int32_t texture_index);
