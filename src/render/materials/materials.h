// The textures of ground layers and decals, and how each is laid.
#pragma once

#include "render/gpu/gl.h"
#include "render/scene/scene.h"

enum {
    MOST_USER_TEXTURES = 56
};

typedef struct user_texture {
    char image[256], normal_map[LOAM_ASSET_NAME_SIZE];
    bool is_decal; ///< Its texels are the image's own.
    loam_colour mean;
} user_texture;

/// The arrays hold the built-in layers, and then the user's textures.
typedef struct material_set {
    texture albedos; ///< Colour over its mean, of which 2 is full scale; and height.
    texture bumps;   ///< The slope of the height along both axes.
    user_texture textures[MOST_USER_TEXTURES];
    int32_t count;
} material_set;

/// Makes the arrays again when a frame needs a texture that they lack.
bool lm_materials_update(material_set *set, const gl_api *gl, const scene *shown, loam_error *error);
void lm_materials_bind(const material_set *set, const gl_api *gl);
void lm_materials_free(material_set *set, const gl_api *gl);
uint64_t lm_materials_bytes(const material_set *set);

/// The core's noise texture, on the GPU.
bool lm_make_noise(const gl_api *gl, const loam_allocator *allocator, texture *noise, loam_error *error);

/// A layer as terrain.glsl has it.
typedef struct layer_uniforms {
    float4 frame, colour, grain;
} layer_uniforms;

void lm_materials_describe(const material_set *set, const scene_terrain *land, layer_uniforms layers[LOAM_MAX_LAYERS]);

/// Whether any of its layers has a texture of the user's.
bool lm_has_photographs(const scene_terrain *land);

/// The index in the arrays of a decal's image, or -1.
int32_t lm_decal_texture(const material_set *set, const loam_decal *decal);

/// The mean albedo of the built-in grass.
loam_vec3 lm_turf_colour(void);
