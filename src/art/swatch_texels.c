// Packs a layer's texture, painted or from the user's image, into the bytes that shaders read.
#include "art/swatches.h"
#include "base/error.h"
#include "base/maths/maths.h"
#include "base/maths/srgb.h"
#include "base/memory.h"

static uint8_t to_byte(float unit)
{
    return (uint8_t)(CLAMP(unit, 0.0f, 1.0f) * 255 + 0.5f);
}

// Stores colours relative to their mean, normalised heights, and slopes. Returns the mean colour.
static loam_vec3 pack_swatch(const swatch *painted, loam_swatch *texels)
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
        texels->shades[i][0] = to_byte(painted->colours[i].red * scale.red);
        texels->shades[i][1] = to_byte(painted->colours[i].green * scale.green);
        texels->shades[i][2] = to_byte(painted->colours[i].blue * scale.blue);
        texels->shades[i][3] = to_byte(0.5f + (painted->heights[i] - mean_height) * height_scale);
        texels->slopes[i][0] = to_byte(0.5f + across / 8);
        texels->slopes[i][1] = to_byte(0.5f + down / 8);
    }
    return vec3_scale((loam_vec3){sums[0], sums[1], sums[2]}, 1.0 / SWATCH_TEXELS);
}

// Brightness stands in for height: crevices are dark.
static void swatch_from_image(const uint8_t *pixels, swatch *painted)
{
    float linear[256];
    for (int i = 0; i < 256; i++) {
        linear[i] = (float)lm_linear_colour((loam_colour){i / 255.0, 0, 0}).x;
    }
    for (int i = 0; i < SWATCH_TEXELS; i++) {
        const uint8_t *texel = pixels + 4 * i;
        painted->colours[i] = (paint){linear[texel[0]], linear[texel[1]], linear[texel[2]]};
        painted->heights[i] = (float)(texel[0] + 2 * texel[1] + texel[2]) * 0.008f;
    }
}

static void slopes_from_normals(const uint8_t *normals, loam_swatch *texels)
{
    for (int i = 0; i < SWATCH_TEXELS; i++) {
        const uint8_t *normal = normals + 4 * i;
        const float out = MAX((float)normal[2] - 127.5f, 30.0f);
        texels->slopes[i][0] = to_byte(0.5f - ((float)normal[0] - 127.5f) / out / 4);
        texels->slopes[i][1] = to_byte(0.5f + ((float)normal[1] - 127.5f) / out / 4);
    }
}

bool loam_swatch_bake(const loam_allocator *given, loam_layer layer, loam_swatch *texels, loam_error *error)
{
    if (layer < 0 || layer > LOAM_LAYER_LAST || !texels) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "painting needs a swatch, and a layer from 0 to %d", LOAM_LAYER_LAST);
    }
    const loam_allocator allocator = allocator_or_default(given);
    swatch *painted = lm_allocate(&allocator, 1, sizeof *painted, error);
    if (!painted) {
        return false;
    }
    lm_swatch_paint(painted, layer < LOAM_BUILT_IN_LAYERS ? layer : LOAM_LAYER_DIRT);
    pack_swatch(painted, texels);
    lm_release(&allocator, painted);
    return true;
}

bool loam_swatch_from_image(const loam_allocator *given, const uint8_t *pixels, const uint8_t *normals,
                            loam_swatch *texels, loam_colour *mean, loam_error *error)
{
    if (!pixels || !texels || !mean) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the pixels, the swatch and its mean must not be NULL");
    }
    const loam_allocator allocator = allocator_or_default(given);
    swatch *painted = lm_allocate(&allocator, 1, sizeof *painted, error);
    if (!painted) {
        return false;
    }
    swatch_from_image(pixels, painted);
    *mean = lm_srgb_colour(pack_swatch(painted, texels));
    if (normals) {
        slopes_from_normals(normals, texels);
    }
    lm_release(&allocator, painted);
    return true;
}
