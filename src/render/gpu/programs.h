// Shader programs. Each variant is compiled when it is first used.
#pragma once

#include "render/gpu/gl.h"

typedef enum program_kind {
    PROGRAM_GROUND,
    PROGRAM_GROUND_DEPTH,
    PROGRAM_VOXEL,
    PROGRAM_VOXEL_DEPTH,
    PROGRAM_GRASS,
    PROGRAM_MODEL,
    PROGRAM_IMPOSTOR,
    PROGRAM_IMPOSTOR_BAKE,
    PROGRAM_CANOPY,
    PROGRAM_CLOUDS,
    PROGRAM_SKY,
    PROGRAM_SEA,
    PROGRAM_OPAQUE,
    PROGRAM_COPY_DEPTH,
    PROGRAM_KINDS
} program_kind;

/// Bits that choose a program's variant. Each becomes a macro in the shaders, so that ground pays only for the features
/// that it has.
typedef enum program_option {
    OPTION_HOLES = 1 << 0,
    OPTION_WATER = 1 << 1,
    OPTION_DEBUG_VIEW = 1 << 2,
    OPTION_DEPTH_ONLY = 1 << 3,
    OPTION_USER_TEXTURES = 1 << 4, ///< Some layer has a texture that the user gave.
    OPTION_CHEAP = 1 << 5,         ///< Shades as the phone tier does, whatever the tier.
    OPTION_COLORMAP = 1 << 6,
    OPTION_VOXELS = 1 << 7,
    OPTION_SETS = 1 << 8
} program_option;

enum {
    FRAME_BINDING,
    TERRAIN_BINDING
};

typedef struct program {
    GLuint name;
    GLint matrix;   ///< The uniform `clip_from_eye`.
    GLint settings; ///< The uniform array `settings`, whose meaning is the program's own.
} program;

typedef struct program_set {
    loam_tier tier;
    program programs[PROGRAM_KINDS][OPTION_SETS];
} program_set;

/// Makes a program current, compiling it if need be. Returns NULL on failure.
const program *lm_program_use(const gl_api *gl, program_set *set, program_kind kind, uint32_t options,
                              loam_error *error);
void lm_programs_free(const gl_api *gl, program_set *set);

/// Points the samplers and the block of light.glsl, in the program in use, at their units and binding.
void lm_program_connect_light(const gl_api *gl, GLuint name, uint32_t first_unit, uint32_t binding);
