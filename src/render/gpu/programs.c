#include "render/gpu/programs.h"

#include "base/error.h"
#include "base/memory.h"
#include "render/gpu/shaders.h"

#include <assert.h>
#include <stdio.h>

enum {
    MOST_PARTS = 12
};

/// The source of each stage is its files joined in order, since GLSL has no #include. Each list ends with NULL.
static const struct {
    const char *name;
    const char *vertex[MOST_PARTS], *fragment[MOST_PARTS];
} program_sources[PROGRAM_KINDS] = {
    [PROGRAM_GROUND] = {"ground",
                        {lm_light_glsl, lm_terrain_glsl, lm_patch_vert},
                        {lm_light_glsl, lm_canopy_glsl, lm_clouds_glsl, lm_terrain_glsl, lm_water_glsl,
                         lm_mottle_and_decals_glsl, lm_layers_glsl, lm_ground_frag}},
    [PROGRAM_GROUND_DEPTH] = {"ground depth",
                              {lm_terrain_glsl, lm_patch_vert},
                              {lm_terrain_glsl, lm_ground_depth_frag}},
    [PROGRAM_VOXEL] = {"voxel",
                       {lm_light_glsl, lm_terrain_glsl, lm_voxel_vert},
                       {lm_light_glsl, lm_canopy_glsl, lm_clouds_glsl, lm_terrain_glsl, lm_water_glsl,
                        lm_mottle_and_decals_glsl, lm_layers_glsl, lm_ground_frag}},
    [PROGRAM_VOXEL_DEPTH] = {"voxel depth", {lm_terrain_glsl, lm_voxel_vert}, {lm_terrain_glsl, lm_ground_depth_frag}},
    [PROGRAM_GRASS] = {"grass",
                       {lm_light_glsl, lm_canopy_glsl, lm_terrain_glsl, lm_mottle_and_decals_glsl, lm_grass_vert},
                       {lm_grass_frag}},
    [PROGRAM_MODEL] = {"model",
                       {lm_light_glsl, lm_canopy_glsl, lm_scatter_glsl, lm_model_vertex_glsl, lm_model_vert},
                       {lm_light_glsl, lm_foliage_glsl, lm_model_frag}},
    [PROGRAM_IMPOSTOR] = {"impostor",
                          {lm_light_glsl, lm_canopy_glsl, lm_scatter_glsl, lm_impostor_frames_glsl, lm_impostor_vert},
                          {lm_light_glsl, lm_foliage_glsl, lm_impostor_frag}},
    [PROGRAM_IMPOSTOR_BAKE] = {"impostor baking",
                               {lm_model_vertex_glsl, lm_impostor_frames_glsl, lm_impostor_bake_vert},
                               {lm_impostor_bake_frag}},
    [PROGRAM_CANOPY] = {"canopy", {lm_canopy_vert}, {lm_canopy_frag}},
    [PROGRAM_CLOUDS] = {"clouds", {lm_screen_vert}, {lm_light_glsl, lm_clouds_frag}},
    [PROGRAM_SKY] = {"sky", {lm_screen_vert}, {lm_light_glsl, lm_clouds_glsl, lm_sky_frag}},
    [PROGRAM_SEA] = {"sea",
                     {lm_screen_vert},
                     {lm_light_glsl, lm_clouds_glsl, lm_terrain_glsl, lm_water_glsl, lm_sea_frag}},
    [PROGRAM_OPAQUE] = {"alpha", {lm_screen_vert}, {lm_opaque_frag}},
    [PROGRAM_COPY_DEPTH] = {"depth copying", {lm_screen_vert}, {lm_copy_depth_frag}},
};

static const struct {
    texture_unit unit;
    const char *name;
} samplers[] = {
    {UNIT_SKY, "loam_sky_table"},
    {UNIT_NOISE, "loam_noise"},
    {UNIT_OCCLUSION, "loam_occlusion_maps"},
    {UNIT_CASCADES, "loam_cascades"},
    {UNIT_HEIGHTS, "tile_heights"},
    {UNIT_SURFACE, "tile_surface"},
    {UNIT_FIRST_WEIGHTS, "tile_first_weights"},
    {UNIT_SECOND_WEIGHTS, "tile_second_weights"},
    {UNIT_DEPTHS, "tile_depths"},
    {UNIT_CURRENTS, "tile_currents"},
    {UNIT_ALBEDOS, "layer_albedos"},
    {UNIT_BUMPS, "layer_bumps"},
    {UNIT_MODEL, "model_images"},
    {UNIT_IMPOSTOR_COLOURS, "impostor_colours"},
    {UNIT_IMPOSTOR_NORMALS, "impostor_normals"},
    {UNIT_CANOPY, "canopy_maps"},
    {UNIT_BILLOWS, "billows"},
    {UNIT_ROOFS, "roof_map"},
    {UNIT_CLOUDS, "cloud_panorama"},
    {UNIT_REFLECTION, "reflection_image"},
};

static void write_preamble(const gl_api *gl, const program_set *set, uint32_t options, char *text, size_t capacity)
{
    snprintf(
        text, capacity,
        "#version %s\nprecision highp float;\nprecision highp int;\n#define PHONE %d\n"
        "#define HOLES %d\n#define WATER %d\n#define DEBUG_VIEW %d\n#define DEPTH_ONLY %d\n#define USER_TEXTURES %d\n"
        "#define COLORMAP %d\n#define VOXELS %d\n",
        gl->desktop ? "330 core" : "300 es", set->tier == LOAM_TIER_PHONE || (options & OPTION_CHEAP),
        (options & OPTION_HOLES) != 0, (options & OPTION_WATER) != 0, (options & OPTION_DEBUG_VIEW) != 0,
        (options & OPTION_DEPTH_ONLY) != 0, (options & OPTION_USER_TEXTURES) != 0, (options & OPTION_COLORMAP) != 0,
        (options & OPTION_VOXELS) != 0);
}

static bool attach_stage(const gl_api *gl, GLuint name, GLenum stage, const char *preamble, const char *const *parts,
                         loam_error *error)
{
    const char *sources[MOST_PARTS] = {preamble};
    GLsizei count = 1;
    for (; parts[count - 1]; count++) {
        assert(count < MOST_PARTS);
        sources[count] = parts[count - 1];
    }
    const GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, count, sources, NULL);
    gl->CompileShader(shader);
    GLint compiled = 0;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        gl->AttachShader(name, shader);
    } else {
        char complaint[400] = "";
        gl->GetShaderInfoLog(shader, sizeof complaint, NULL, complaint);
        lm_error_set(error, LOAM_ERROR_GRAPHICS, "%s", complaint);
    }
    gl->DeleteShader(shader);
    return compiled;
}

static bool link_stages(const gl_api *gl, GLuint name, loam_error *error)
{
    gl->LinkProgram(name);
    GLint linked = 0;
    gl->GetProgramiv(name, GL_LINK_STATUS, &linked);
    if (!linked) {
        char complaint[400] = "";
        gl->GetProgramInfoLog(name, sizeof complaint, NULL, complaint);
        lm_error_set(error, LOAM_ERROR_GRAPHICS, "%s", complaint);
    }
    return linked;
}

static void connect_block(const gl_api *gl, GLuint name, const char *block, uint32_t binding)
{
    const GLuint index = gl->GetUniformBlockIndex(name, block);
    if (index != GL_INVALID_INDEX) {
        gl->UniformBlockBinding(name, index, binding);
    }
}

void lm_program_connect_light(const gl_api *gl, GLuint name, uint32_t first_unit, uint32_t binding)
{
    connect_block(gl, name, "loam_frame_block", binding);
    for (uint32_t unit = 0; unit < LIGHT_UNITS; unit++) {
        gl->Uniform1i(gl->GetUniformLocation(name, samplers[unit].name), (GLint)(first_unit + unit));
    }
}

const program *lm_program_use(const gl_api *gl, program_set *set, program_kind kind, uint32_t options,
                              loam_error *error)
{
    assert(kind < PROGRAM_KINDS && options < OPTION_SETS);
    program *used = &set->programs[kind][options];
    if (used->name) {
        gl->UseProgram(used->name);
        return used;
    }
    char preamble[512];
    write_preamble(gl, set, options, preamble, sizeof preamble);
    const GLuint name = gl->CreateProgram();
    if (!attach_stage(gl, name, GL_VERTEX_SHADER, preamble, program_sources[kind].vertex, error) ||
        !attach_stage(gl, name, GL_FRAGMENT_SHADER, preamble, program_sources[kind].fragment, error) ||
        !link_stages(gl, name, error)) {
        lm_error_prefix(error, "the graphics driver refused the %s shader", program_sources[kind].name);
        gl->DeleteProgram(name);
        return NULL;
    }
    gl->UseProgram(name);
    lm_program_connect_light(gl, name, 0, FRAME_BINDING);
    connect_block(gl, name, "terrain_block", TERRAIN_BINDING);
    for (int32_t i = LIGHT_UNITS; i < COUNT_OF(samplers); i++) {
        gl->Uniform1i(gl->GetUniformLocation(name, samplers[i].name), (GLint)samplers[i].unit);
    }
    *used = (program){name, gl->GetUniformLocation(name, "clip_from_eye"), gl->GetUniformLocation(name, "settings")};
    return used;
}

void lm_programs_free(const gl_api *gl, program_set *set)
{
    for (int32_t kind = 0; kind < PROGRAM_KINDS; kind++) {
        for (int32_t options = 0; options < OPTION_SETS; options++) {
            gl->DeleteProgram(set->programs[kind][options].name);
        }
    }
}
