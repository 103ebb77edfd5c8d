#include "render/materials/materials.h"

#include "base/error.h"
#include "base/jobs.h"
#include "base/memory.h"
#include "render/materials/images.h"

#include <stdio.h>

_Static_assert(IMAGE_SIDE == LOAM_SWATCH_SIDE, "images and swatches share the texture arrays");

// Textures are also drawn enlarged, up to this many times, for distant ground.
#define LARGEST_SCALE 1024
#define BUMP_SIDE (LOAM_SWATCH_SIDE / 2)

typedef struct texture_job {
    const scene *shown;
    user_texture *textures;
    loam_swatch *layers;
} texture_job;

static bool load_texture(const texture_job *job, user_texture *user, loam_swatch *swatch, loam_error *error)
{
    const scene *shown = job->shown;
    square_image *images = lm_allocate(shown->allocator, 2, sizeof *images, error);
    const bool has_normals = user->normal_map[0] != 0;
    const bool done = images && lm_image_load(shown->world, user->image, &images[0], error) &&
                      (!has_normals || lm_image_load(shown->world, user->normal_map, &images[1], error)) &&
                      loam_swatch_from_image(shown->allocator, images[0].texels[0],
                                             has_normals ? images[1].texels[0] : NULL, swatch, &user->mean, error);
    if (done && user->is_decal) {
        memcpy(swatch->shades, images[0].texels, sizeof swatch->shades);
    }
    lm_release(shown->allocator, images);
    return done;
}

static bool make_texture(void *context, int32_t index, loam_error *error)
{
    const texture_job *job = context;
    return index < LOAM_BUILT_IN_LAYERS
               ? loam_swatch_bake(job->shown->allocator, (loam_layer)index, &job->layers[index], error)
               : load_texture(job, &job->textures[index - LOAM_BUILT_IN_LAYERS], &job->layers[index], error);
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
    for (int32_t i = 0; i < shown->count * LOAM_MAX_LAYERS; i++) {
        const loam_material *material = &shown->terrains[i / LOAM_MAX_LAYERS].properties.materials[i % LOAM_MAX_LAYERS];
        fits = fits && want_texture(set, material->texture, material->normal_map, false);
    }
    for (int32_t i = 0; i < shown->decal_count; i++) {
        fits = fits && want_texture(set, shown->decals[i]->image, "", true);
    }
    return fits;
}

// Halves a bump map's resolution in place, to save memory. Close up, the shader's finer scale makes up the detail.
static void halve_bumps(uint8_t (*bumps)[2])
{
    for (int i = 0; i < BUMP_SIDE * BUMP_SIDE * 2; i++) {
        const int texel = i / 2, axis = i % 2, from = 2 * (texel / BUMP_SIDE * LOAM_SWATCH_SIDE + texel % BUMP_SIDE);
        bumps[texel][axis] =
            (uint8_t)((bumps[from][axis] + bumps[from + 1][axis] + bumps[from + LOAM_SWATCH_SIDE][axis] +
                       bumps[from + LOAM_SWATCH_SIDE + 1][axis] + 2) /
                      4);
    }
}

static void upload_textures(material_set *set, const gl_api *gl, loam_swatch *layers, int32_t count)
{
    const texture_format four = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4}, two = {GL_RG8, GL_RG, GL_UNSIGNED_BYTE, 2};
    set->albedos = (texture){0, UNIT_ALBEDOS, four, FILTER_REPEATING, LOAM_SWATCH_SIDE, LOAM_SWATCH_SIDE, count};
    set->bumps = (texture){0, UNIT_BUMPS, two, FILTER_REPEATING, BUMP_SIDE, BUMP_SIDE, count};
    lm_texture_allocate(gl, &set->albedos);
    lm_texture_allocate(gl, &set->bumps);
    for (int32_t layer = 0; layer < count; layer++) {
        lm_texture_write(gl, &set->albedos, layer, layers[layer].shades);
        halve_bumps(layers[layer].slopes);
        lm_texture_write(gl, &set->bumps, layer, layers[layer].slopes);
    }
    lm_texture_make_mipmaps(gl, &set->albedos);
    lm_texture_make_mipmaps(gl, &set->bumps);
}

// Textures that are no longer used stay until their room is needed, so that none is loaded over and over.
bool lm_materials_update(material_set *set, const gl_api *gl, const scene *shown, loam_error *error)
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
    const int32_t count = LOAM_BUILT_IN_LAYERS + set->count;
    texture_job job = {shown, set->textures, NULL};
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

bool lm_make_noise(const gl_api *gl, const loam_allocator *allocator, texture *noise, loam_error *error)
{
    const int32_t side = LOAM_NOISE_TEXTURE_SIDE;
    uint8_t *texels = lm_allocate(allocator, (size_t)side * (size_t)side, 4, error);
    const bool done = texels && loam_noise_texture_bake(allocator, texels, error);
    if (done) {
        *noise = (texture){0, UNIT_NOISE, {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4}, FILTER_REPEATING, side, side, 0};
        lm_texture_allocate(gl, noise);
        lm_texture_write(gl, noise, 0, texels);
        lm_texture_make_mipmaps(gl, noise);
    }
    lm_release(allocator, texels);
    return done;
}

loam_vec3 lm_turf_colour(void)
{
    return lm_linear_colour(loam_layer_texturing(LOAM_LAYER_GRASS).colour);
}

bool lm_has_user_textures(const scene_terrain *land)
{
    bool found = false;
    for (int layer = 0; layer < LOAM_MAX_LAYERS; layer++) {
        found |= land->properties.materials[layer].texture[0] != 0;
    }
    return found;
}

int32_t lm_decal_texture(const material_set *set, const loam_decal *decal)
{
    const int32_t found = decal->image ? find_texture(set, decal->image, "", true) : -1;
    return found < 0 ? -1 : LOAM_BUILT_IN_LAYERS + found;
}

static layer_uniforms describe_layer(const material_set *set, const scene_terrain *land, int layer)
{
    const loam_material *material = &land->properties.materials[layer];
    const int base = layer < LOAM_BUILT_IN_LAYERS ? layer : LOAM_LAYER_DIRT;
    const loam_texturing laid = loam_layer_texturing((loam_layer)layer);
    const double repeat = isnan(material->repeat) ? laid.repeat : material->repeat;
    const int32_t user = material->texture[0] ? find_texture(set, material->texture, material->normal_map, false) : -1;
    loam_vec3 colour = lm_linear_colour(user < 0 ? laid.colour : set->textures[user].mean);
    float4 grain = {(float)log2(laid.persistence), (float)laid.mottle, (float)base, (float)-log2(repeat)};
    if (user >= 0) {
        // A user's texture usually shows real things. So it keeps its true size to a greater distance, and loses more
        // contrast when it is enlarged.
        grain = (float4){-0.5f, 0.5f * grain.y, (float)(LOAM_BUILT_IN_LAYERS + user), grain.w - 2};
    }
    const double *tint = land->properties.look.tint;
    colour = (loam_vec3){colour.x * material->tint[0] * tint[0], colour.y * material->tint[1] * tint[1],
                         colour.z * material->tint[2] * tint[2]};
    return (layer_uniforms){to_float4(within_period(land->viewer.local, repeat * LARGEST_SCALE), 1 / repeat),
                            to_float4(colour, isnan(material->roughness) ? laid.roughness : material->roughness),
                            grain};
}

void lm_materials_describe(const material_set *set, const scene_terrain *land, layer_uniforms layers[LOAM_MAX_LAYERS])
{
    for (int layer = 0; layer < LOAM_MAX_LAYERS; layer++) {
        layers[layer] = describe_layer(set, land, layer);
    }
}
