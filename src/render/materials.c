#include "render/materials.h"

#include "base/error.h"
#include "base/jobs.h"
#include "base/memory.h"
#include "render/images.h"
#include "render/swatches.h"

#include <stdio.h>

_Static_assert((int)IMAGE_SIDE == (int)SWATCH_SIDE, "images and swatches share the texture arrays");

// Textures are also drawn enlarged, up to this many times, for distant ground.
#define LARGEST_SCALE 1024
#define BUMP_SIDE (SWATCH_SIDE / 2)

static const struct {
    loam_colour colour;
    double repeat, roughness;
    float persistence; ///< How much of its contrast is left each time that it is enlarged.
    float mottle;
} built_in[BUILT_IN_SWATCHES] = {
    [LOAM_LAYER_GRASS] = {{0.305, 0.36, 0.175}, 2.5, 0.9, 0.92f, 1},
    [LOAM_LAYER_DIRT] = {{0.355, 0.32, 0.24}, 3, 0.95, 0.8f, 0.4f},
    [LOAM_LAYER_ROCK] = {{0.39, 0.395, 0.385}, 5, 0.8, 1, 0.4f},
    [LOAM_LAYER_SAND] = {{0.62, 0.56, 0.44}, 3, 0.85, 0.5f, 0.4f},
    [LOAM_LAYER_SNOW] = {{0.89, 0.91, 0.94}, 5, 0.55, 0.9f, 0},
    [LOAM_LAYER_DRY_GRASS] = {{0.425, 0.41, 0.255}, 2.5, 0.9, 0.9f, 0.7f},
    [LOAM_LAYER_GRAVEL] = {{0.44, 0.425, 0.375}, 2.5, 0.85, 0.45f, 0.6f},
    [LOAM_LAYER_MUD] = {{0.28, 0.235, 0.18}, 3, 0.45, 0.8f, 0.4f},
};

typedef struct layer_texels {
    square_image albedos;
    uint8_t bumps[SWATCH_TEXELS][2];
} layer_texels;

static uint8_t to_byte(float unit)
{
    return (uint8_t)(CLAMP(unit, 0.0f, 1.0f) * 255 + 0.5f);
}

// Returns the mean colour.
static loam_vec3 pack_swatch(const swatch *painted, layer_texels *texels)
{
    double sums[4] = {1e-9, 1e-9, 1e-9, 0}, squares = 0;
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
        texels->albedos.texels[i][0] = to_byte(painted->colours[i].red * scale.red);
        texels->albedos.texels[i][1] = to_byte(painted->colours[i].green * scale.green);
        texels->albedos.texels[i][2] = to_byte(painted->colours[i].blue * scale.blue);
        texels->albedos.texels[i][3] = to_byte(0.5f + (painted->heights[i] - mean_height) * height_scale);
        texels->bumps[i][0] = to_byte(0.5f + across / 8);
        texels->bumps[i][1] = to_byte(0.5f + down / 8);
    }
    return vec3_scale((loam_vec3){sums[0], sums[1], sums[2]}, 1.0 / SWATCH_TEXELS);
}

// Brightness stands in for height: crevices are dark.
static void swatch_from_image(const square_image *image, swatch *painted)
{
    float linear[256];
    for (int i = 0; i < 256; i++) {
        linear[i] = (float)lm_linear_colour((loam_colour){i / 255.0, 0, 0}).x;
    }
    for (int i = 0; i < SWATCH_TEXELS; i++) {
        const uint8_t *texel = image->texels[i];
        painted->colours[i] = (paint){linear[texel[0]], linear[texel[1]], linear[texel[2]]};
        painted->heights[i] = (float)(texel[0] + 2 * texel[1] + texel[2]) * 0.008f;
    }
}

static void bumps_from_normals(const square_image *normals, layer_texels *texels)
{
    for (int i = 0; i < SWATCH_TEXELS; i++) {
        const uint8_t *normal = normals->texels[i];
        const float out = MAX((float)normal[2] - 127.5f, 30.0f);
        texels->bumps[i][0] = to_byte(0.5f - ((float)normal[0] - 127.5f) / out / 4);
        texels->bumps[i][1] = to_byte(0.5f + ((float)normal[1] - 127.5f) / out / 4);
    }
}

typedef struct texture_job {
    const scene *shown;
    const char *folder;
    user_texture *textures;
    layer_texels *layers;
} texture_job;

typedef struct texture_work {
    swatch painted;
    square_image image;
} texture_work;

static bool load_texture(const texture_job *job, user_texture *user, texture_work *work, layer_texels *texels,
                         loam_error *error)
{
    if (!lm_image_load(job->shown->world, job->folder, user->image, &work->image, error)) {
        return false;
    }
    swatch_from_image(&work->image, &work->painted);
    user->mean = pack_swatch(&work->painted, texels);
    if (user->is_decal) {
        texels->albedos = work->image;
    } else if (user->normal_map[0]) {
        if (!lm_image_load(job->shown->world, job->folder, user->normal_map, &work->image, error)) {
            return false;
        }
        bumps_from_normals(&work->image, texels);
    }
    return true;
}

static bool make_texture(void *context, int32_t index, loam_error *error)
{
    const texture_job *job = context;
    texture_work *work = lm_allocate(job->shown->allocator, 1, sizeof *work, error);
    bool done = work != NULL;
    if (done && index < BUILT_IN_SWATCHES) {
        lm_swatch_paint(&work->painted, index);
        pack_swatch(&work->painted, &job->layers[index]);
    } else if (done) {
        done = load_texture(job, &job->textures[index - BUILT_IN_SWATCHES], work, &job->layers[index], error);
    }
    lm_release(job->shown->allocator, work);
    return done;
}

static int32_t find_texture(const material_set *set, const char *image, const char *normal_map, bool is_decal)
{
    for (int32_t i = 0; i < set->count; i++) {
        const user_texture *user = &set->textures[i];
        if (user->is_decal == is_decal && strcmp(user->image, image) == 0 &&
            strcmp(user->normal_map, normal_map) == 0) {
            return i;
        }
    }
    return -1;
}

static bool want_texture(material_set *set, const char *image, const char *normal_map, bool is_decal)
{
    if (!image || !image[0] || find_texture(set, image, normal_map, is_decal) >= 0) {
        return true;
    }
    if (set->count == MOST_USER_TEXTURES || strlen(image) >= sizeof set->textures->image) {
        return false;
    }
    user_texture *added = &set->textures[set->count++];
    snprintf(added->image, sizeof added->image, "%s", image);
    snprintf(added->normal_map, sizeof added->normal_map, "%s", normal_map);
    added->is_decal = is_decal;
    return true;
}

static bool want_textures(material_set *set, const scene *shown)
{
    bool fits = true;
    for (int32_t i = 0; i < shown->count * LOAM_MATERIALS; i++) {
        const loam_material *material = &shown->terrains[i / LOAM_MATERIALS].properties.materials[i % LOAM_MATERIALS];
        fits = fits && want_texture(set, material->texture, material->normal_map, false);
    }
    for (int32_t i = 0; i < shown->decal_count; i++) {
        fits = fits && want_texture(set, shown->decals[i]->image, "", true);
    }
    return fits;
}

// Bumps are kept at half the size, in place. Close up, the finer scale makes up for it.
static void halve_bumps(uint8_t (*bumps)[2])
{
    for (int i = 0; i < BUMP_SIDE * BUMP_SIDE * 2; i++) {
        const int texel = i / 2, axis = i % 2, from = 2 * (texel / BUMP_SIDE * SWATCH_SIDE + texel % BUMP_SIDE);
        bumps[texel][axis] = (uint8_t)((bumps[from][axis] + bumps[from + 1][axis] + bumps[from + SWATCH_SIDE][axis] +
                                        bumps[from + SWATCH_SIDE + 1][axis] + 2) /
                                       4);
    }
}

static void upload_textures(material_set *set, const gl_api *gl, layer_texels *layers, int32_t count)
{
    const texture_format four = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4}, two = {GL_RG8, GL_RG, GL_UNSIGNED_BYTE, 2};
    set->albedos = (texture){0, UNIT_ALBEDOS, four, FILTER_REPEATING, SWATCH_SIDE, SWATCH_SIDE, count};
    set->bumps = (texture){0, UNIT_BUMPS, two, FILTER_REPEATING, BUMP_SIDE, BUMP_SIDE, count};
    lm_texture_allocate(gl, &set->albedos);
    lm_texture_allocate(gl, &set->bumps);
    for (int32_t layer = 0; layer < count; layer++) {
        lm_texture_write(gl, &set->albedos, layer, &layers[layer].albedos);
        halve_bumps(layers[layer].bumps);
        lm_texture_write(gl, &set->bumps, layer, layers[layer].bumps);
    }
    lm_texture_make_mipmaps(gl, &set->albedos);
    lm_texture_make_mipmaps(gl, &set->bumps);
}

// Textures that no frame wants any more stay until their room is needed, so that none is loaded over and over.
bool lm_materials_update(material_set *set, const gl_api *gl, const scene *shown, const char *folder, loam_error *error)
{
    const int32_t had = set->count;
    if (shown->frame.view != LOAM_VIEW_LIT) {
        return true;
    }
    const bool fits = want_textures(set, shown);
    if (fits && set->count == had && set->albedos.name) {
        return true;
    }
    lm_materials_free(set, gl);
    set->count = fits ? set->count : 0;
    bool done = want_textures(set, shown) ||
                FAIL(error, LOAM_ERROR_ARGUMENT, "a frame may use at most %d images, with names of under %zu bytes",
                     MOST_USER_TEXTURES, sizeof set->textures->image);
    const int32_t count = BUILT_IN_SWATCHES + set->count;
    texture_job job = {shown, folder, set->textures, NULL};
    job.layers = done ? lm_allocate(shown->allocator, (size_t)count, sizeof *job.layers, error) : NULL;
    done = job.layers && lm_parallel_for(shown->jobs, count, make_texture, &job, error);
    if (done) {
        upload_textures(set, gl, job.layers, count);
    } else {
        set->count = 0;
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

loam_vec3 lm_turf_colour(void)
{
    return lm_linear_colour(built_in[LOAM_LAYER_GRASS].colour);
}

bool lm_has_photographs(const scene_terrain *land)
{
    bool found = false;
    for (int layer = 0; layer < LOAM_MATERIALS; layer++) {
        found |= land->properties.materials[layer].texture[0] != 0;
    }
    return found;
}

int32_t lm_decal_texture(const material_set *set, const loam_decal *decal)
{
    const int32_t found = decal->image ? find_texture(set, decal->image, "", true) : -1;
    return found < 0 ? -1 : BUILT_IN_SWATCHES + found;
}

static layer_uniforms describe_layer(const material_set *set, const scene_terrain *land, int layer)
{
    static const loam_material plain = {.repeat = NAN, .roughness = NAN, .tint = {1, 1, 1}};
    const loam_material *material = layer < LOAM_MATERIALS ? &land->properties.materials[layer] : &plain;
    const int base = layer < BUILT_IN_SWATCHES ? layer : LOAM_LAYER_DIRT;
    const double repeat = isnan(material->repeat) ? built_in[base].repeat : material->repeat;
    const int32_t user = material->texture[0] ? find_texture(set, material->texture, material->normal_map, false) : -1;
    loam_vec3 colour = lm_linear_colour(built_in[base].colour);
    float4 grain = {log2f(built_in[base].persistence), built_in[base].mottle, (float)base, (float)-log2(repeat)};
    if (user >= 0) {
        // A picture of real things keeps its true size for longer, and shows less when it is enlarged.
        colour = set->textures[user].mean;
        grain = (float4){-0.5f, 0.5f * grain.y, (float)(BUILT_IN_SWATCHES + user), grain.w - 2};
    } else if (layer != base) {
        const double hue = 137.5 * layer;
        colour = (loam_vec3){0.16 + 0.09 * lm_cos_degrees(hue), 0.15 + 0.07 * lm_cos_degrees(hue + 120),
                             0.13 + 0.08 * lm_cos_degrees(hue + 240)};
    }
    const double *tint = land->properties.look.tint;
    colour = (loam_vec3){colour.x * material->tint[0] * tint[0], colour.y * material->tint[1] * tint[1],
                         colour.z * material->tint[2] * tint[2]};
    return (layer_uniforms){
        to_float4(within_period(land->viewer.local, repeat * LARGEST_SCALE), 1 / repeat),
        to_float4(colour, isnan(material->roughness) ? built_in[base].roughness : material->roughness), grain};
}

void lm_materials_describe(const material_set *set, const scene_terrain *land, layer_uniforms layers[LOAM_MAX_LAYERS])
{
    for (int layer = 0; layer < LOAM_MAX_LAYERS; layer++) {
        layers[layer] = describe_layer(set, land, layer);
    }
}
