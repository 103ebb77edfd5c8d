// The texture arrays of ground layers and decals, and the uniforms that say how each layer is tiled and tinted.
#pragma once

#include "render/gpu/gl.h"
#include "render/scene/scene.h"

enum {
    MOST_USER_TEXTURES = 56
};

typedef struct user_texture {
    char image[256], normal_map[LOAM_ASSET_NAME_SIZE];
    bool is_decal; ///< A decal keeps its image's colours, where a layer's are divided by their mean.
    loam_colour mean;
} user_texture;

/// The arrays hold the built-in layers, and then the user's textures.
typedef struct material_set {
    texture albedos; ///< RGB is the colour divided by its mean, from 0 to 2. Alpha is the height.
    texture bumps;   ///< The slope of the height along both axes.
    user_texture textures[MOST_USER_TEXTURES];
    int32_t count;
} material_set;

/// Rebuilds the arrays when a frame needs a texture that they lack.
bool lm_materials_update(material_set *set, const gl_api *gl, const scene *shown, loam_error *error);
void lm_materials_bind(const material_set *set, const gl_api *gl);
void lm_materials_free(material_set *set, const gl_api *gl);
uint64_t lm_materials_bytes(const material_set *set);

/// Bakes the noise texture that most shaders read, and uploads it.
bool lm_make_noise(const gl_api *gl, const loam_allocator *allocator, texture *noise, loam_error *error);

/// The layout of `struct layer` in terrain.glsl.
typedef struct layer_uniforms {
    float4 frame, colour, grain;
} layer_uniforms;

void lm_materials_describe(const material_set *set, const scene_terrain *land, layer_uniforms layers[LOAM_MAX_LAYERS]);

/// Whether any of a terrain's layers has a texture that the user gave.
bool lm_has_user_textures(const scene_terrain *land);

/// The index in the arrays of a decal's image, or -1.
int32_t lm_decal_texture(const material_set *set, const loam_decal *decal);

/// The mean albedo of the built-in grass.
loam_vec3 lm_turf_colour(void);
