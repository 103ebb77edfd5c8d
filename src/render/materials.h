// The textures of the ground layers, and how each is laid.
#pragma once

#include "render/gl.h"
#include "render/scene.h"

typedef struct material_set {
    texture albedos; ///< Colour over its mean, of which 2 is full scale; and height.
    texture bumps;   ///< The slope of the height along both axes.
} material_set;

/// Paints the textures when a frame first needs them.
bool lm_materials_update(material_set *set, const gl_api *gl, const scene *shown, loam_error *error);
void lm_materials_bind(const material_set *set, const gl_api *gl);
void lm_materials_free(material_set *set, const gl_api *gl);
uint64_t lm_materials_bytes(const material_set *set);

/// A layer as terrain.glsl has it.
typedef struct layer_uniforms {
    float4 frame, colour, grain;
} layer_uniforms;

void lm_materials_describe(const scene_terrain *land, layer_uniforms *layers);
