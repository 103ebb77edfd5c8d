#include "render/materials.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "render/swatches.h"

// Textures are also drawn enlarged, up to this many times, for distant ground.
#define LARGEST_SCALE 1024

static const struct {
    loam_colour colour;
    double repeat, roughness;
    float persistence; ///< How much of its contrast is left each time that it is enlarged.
    float mottle;
} built_in[BUILT_IN_SWATCHES] = {
    {{0.335, 0.405, 0.175}, 2.5, 0.9, 0.9f, 1},      // grass
    {{0.43, 0.36, 0.275}, 3, 0.95, 0.85f, 0.5f},     // dirt
    {{0.47, 0.45, 0.425}, 5, 0.8, 1, 0.45f},         // rock
    {{0.76, 0.66, 0.49}, 3, 0.85, 0.5f, 0.15f},      // sand
    {{0.91, 0.925, 0.95}, 5, 0.55, 0.85f, 0},        // snow
    {{0.52, 0.485, 0.275}, 2.5, 0.9, 0.85f, 0.7f},   // dry grass
    {{0.52, 0.495, 0.455}, 2.5, 0.85, 0.55f, 0.25f}, // gravel
    {{0.3, 0.245, 0.185}, 3, 0.45, 0.8f, 0.4f},      // mud
};

typedef struct layer_texels {
    uint8_t albedos[SWATCH_TEXELS][4];
    uint8_t bumps[SWATCH_TEXELS][2];
} layer_texels;

static uint8_t to_byte(float unit)
{
    return (uint8_t)(CLAMP(unit, 0.0f, 1.0f) * 255 + 0.5f);
}

static void pack_swatch(const swatch *painted, layer_texels *texels)
{
    double sums[4] = {0}, squares = 0;
    for (int i = 0; i < SWATCH_TEXELS; i++) {
        sums[0] += painted->colours[i].red;
        sums[1] += painted->colours[i].green;
        sums[2] += painted->colours[i].blue;
        sums[3] += painted->heights[i];
        squares += painted->heights[i] * painted->heights[i];
    }
    const float mean_height = (float)(sums[3] / SWATCH_TEXELS);
    const float height_scale = 0.2f / sqrtf(MAX((float)(squares / SWATCH_TEXELS) - mean_height * mean_height, 1e-6f));
    const paint scale = {(float)(0.5 * SWATCH_TEXELS / sums[0]), (float)(0.5 * SWATCH_TEXELS / sums[1]),
                         (float)(0.5 * SWATCH_TEXELS / sums[2])};
    const int last = SWATCH_SIDE - 1;
    for (int i = 0; i < SWATCH_TEXELS; i++) {
        const float *row = painted->heights + (i & ~last);
        const float across = row[(i + 1) & last] - row[(i - 1) & last];
        const float down = painted->heights[(i + SWATCH_SIDE) & (SWATCH_TEXELS - 1)] -
                           painted->heights[(i - SWATCH_SIDE) & (SWATCH_TEXELS - 1)];
        texels->albedos[i][0] = to_byte(painted->colours[i].red * scale.red);
        texels->albedos[i][1] = to_byte(painted->colours[i].green * scale.green);
        texels->albedos[i][2] = to_byte(painted->colours[i].blue * scale.blue);
        texels->albedos[i][3] = to_byte(0.5f + (painted->heights[i] - mean_height) * height_scale);
        texels->bumps[i][0] = to_byte(0.5f + across / 8);
        texels->bumps[i][1] = to_byte(0.5f + down / 8);
    }
}

typedef struct paint_job {
    const loam_allocator *allocator;
    layer_texels *layers;
} paint_job;

static bool paint_layer(void *context, int32_t layer, loam_error *error)
{
    const paint_job *job = context;
    swatch *painted = lm_allocate(job->allocator, 1, sizeof *painted, error);
    if (!painted) {
        return false;
    }
    lm_swatch_paint(painted, layer);
    pack_swatch(painted, &job->layers[layer]);
    lm_release(job->allocator, painted);
    return true;
}

bool lm_materials_update(material_set *set, const gl_api *gl, const scene *shown, loam_error *error)
{
    if (set->albedos.name || shown->frame.view != LOAM_VIEW_LIT) {
        return true;
    }
    paint_job job = {shown->allocator, lm_allocate(shown->allocator, BUILT_IN_SWATCHES, sizeof *job.layers, error)};
    const bool done = job.layers && lm_parallel_for(shown->jobs, BUILT_IN_SWATCHES, paint_layer, &job, error);
    if (done) {
        set->albedos = (texture){
            0,           UNIT_ALBEDOS,     {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4}, FILTER_REPEATING, SWATCH_SIDE,
            SWATCH_SIDE, BUILT_IN_SWATCHES};
        set->bumps = (texture){
            0,           UNIT_BUMPS,       {GL_RG8, GL_RG, GL_UNSIGNED_BYTE, 2}, FILTER_REPEATING, SWATCH_SIDE,
            SWATCH_SIDE, BUILT_IN_SWATCHES};
        lm_texture_allocate(gl, &set->albedos);
        lm_texture_allocate(gl, &set->bumps);
        for (int32_t layer = 0; layer < BUILT_IN_SWATCHES; layer++) {
            lm_texture_write(gl, &set->albedos, layer, job.layers[layer].albedos);
            lm_texture_write(gl, &set->bumps, layer, job.layers[layer].bumps);
        }
        lm_texture_make_mipmaps(gl, &set->albedos);
        lm_texture_make_mipmaps(gl, &set->bumps);
    }
    lm_release(shown->allocator, job.layers);
    return done;
}

void lm_materials_bind(const material_set *set, const gl_api *gl)
{
    if (set->albedos.name) {
        lm_texture_bind(gl, &set->albedos, UNIT_ALBEDOS);
        lm_texture_bind(gl, &set->bumps, UNIT_BUMPS);
    }
}

void lm_materials_free(material_set *set, const gl_api *gl)
{
    lm_texture_free(gl, &set->albedos);
    lm_texture_free(gl, &set->bumps);
}

uint64_t lm_materials_bytes(const material_set *set)
{
    return lm_texture_bytes(&set->albedos) + lm_texture_bytes(&set->bumps);
}

void lm_materials_describe(const scene_terrain *land, layer_uniforms *layers)
{
    for (int i = 0; i < BUILT_IN_SWATCHES; i++) {
        const double repeat = built_in[i].repeat;
        layers[i] = (layer_uniforms){to_float4(within_period(land->viewer.local, repeat * LARGEST_SCALE), 1 / repeat),
                                     to_float4(lm_linear_colour(built_in[i].colour), built_in[i].roughness),
                                     {built_in[i].persistence, built_in[i].mottle, (float)i, 0}};
    }
}
