// Bakes the grain: a tiling grey detail texture, with its mipmaps, for ground that is seen from closer than a
// colormap's texels can resolve.
#include <loam/colormap.h>

#include "base/error.h"
#include "base/fields/fields.h"
#include "view/colormap/value_noise.h"

#include <assert.h>

/// The standard deviation at full strength. It is low enough that texels seldom clip to black or white.
#define FULL_SPREAD 0.16
/// The weight of the white noise that is added to the octaves.
#define WHITE_NOISE_WEIGHT 0.7

static const loam_field fields[] = {
    {INT_FIELD(loam_grain_desc, side, 1, 8192), .initial = {256}},
    {SEED_FIELD(loam_grain_desc, seed)},
    {NUMBER_FIELD(loam_grain_desc, strength, 0, 1), .initial = {0.5}},
    {NUMBER_FIELD(loam_grain_desc, repeat, 1e-3, 1e6), .initial = {8}, .unit = "m"},
    {INT_FIELD(loam_grain_desc, image_size, 0, 1 << 16)},
};

static const loam_fields table = OPTIONS_TABLE(loam_grain_desc, fields);

void loam_grain_desc_init(loam_grain_desc *desc, size_t size)
{
    lm_options_init(&table, desc, size);
}

static double noise_texel(const loam_grain_desc *desc, int32_t x, int32_t z)
{
    // The coarse octaves are the weakest, because they would show the tile repeating.
    static const struct {
        int32_t a, b;
        double weight;
    } octaves[] = {{5, 2, 0.3}, {7, -9, 0.45}, {22, 5, 0.6}, {23, -41, 0.75}, {83, 47, 0.8}};
    double sum = WHITE_NOISE_WEIGHT * hashed_value(desc->seed, x, z);
    for (int32_t i = 0; i < COUNT_OF(octaves); i++) {
        sum += octaves[i].weight * value_noise((double)x / desc->side, (double)z / desc->side, octaves[i].a,
                                               octaves[i].b, true, hash_mix(desc->seed, (uint64_t)i));
    }
    return sum;
}

// The mean brightness of the pixels under a texel.
static double image_texel(const loam_grain_desc *desc, int32_t x, int32_t z)
{
    const int64_t width = desc->image_size.x;
    const int64_t depth = desc->image_size.z;
    const int64_t left = x * width / desc->side;
    const int64_t top = z * depth / desc->side;
    const int64_t right = MAX((x + 1) * width / desc->side, left + 1);
    const int64_t bottom = MAX((z + 1) * depth / desc->side, top + 1);
    double sum = 0;
    for (int64_t row = top; row < bottom; row++) {
        for (int64_t column = left; column < right; column++) {
            const uint8_t *pixel = desc->image + 4 * (row * width + column);
            sum += 0.2126 * pixel[0] + 0.7152 * pixel[1] + 0.0722 * pixel[2];
        }
    }
    return sum / (double)((right - left) * (bottom - top));
}

// Makes the next mipmap with a box filter.
static void make_mipmap(const uint8_t *fine, size_t side, uint8_t *coarse)
{
    assert(side >= 2 && side % 2 == 0);
    for (size_t z = 0; z < side / 2; z++) {
        for (size_t x = 0; x < side / 2; x++) {
            const uint8_t *first = fine + 2 * (z * side + x);
            // Halves round up and down alternately. Otherwise each mipmap would be brighter than the last.
            *coarse++ =
                (uint8_t)((first[0] + first[1] + first[side] + first[side + 1] + 1 + (int)((x + z + 1) % 2)) / 4);
        }
    }
}

bool loam_grain_bake(const loam_grain_desc *given, uint8_t *texels, loam_error *error)
{
    loam_grain_desc desc;
    if (!lm_options_accept(&table, given, &desc, "loam_grain_defaults", error)) {
        return false;
    }
    const int32_t side = desc.side;
    if (!texels || (side & (side - 1)) != 0 || (desc.image && (desc.image_size.x < 1 || desc.image_size.z < 1))) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "a grain needs texels, a side that is a power of two, and any image's size");
    }
    double (*const texel)(const loam_grain_desc *, int32_t, int32_t) = desc.image ? image_texel : noise_texel;
    const int32_t count = side * side;
    double sum = 0;
    double squares = 0;
    for (int32_t i = 0; i < count; i++) {
        const double value = texel(&desc, i % side, i / side);
        sum += value;
        squares += value * value;
    }
    const double mean = sum / count;
    const double spread = sqrt(fmax(squares / count - mean * mean, 0));
    const double gain = spread > 0.01 ? desc.strength * FULL_SPREAD / spread : 0;
    for (int32_t i = 0; i < count; i++) {
        const double level = 128 + 255 * gain * (texel(&desc, i % side, i / side) - mean);
        texels[i] = (uint8_t)CLAMP(level, 0, 255);
    }
    for (size_t fine = (size_t)side; fine > 1; texels += fine * fine, fine /= 2) {
        make_mipmap(texels, fine, texels + fine * fine);
    }
    return true;
}

double loam_grain_at(const loam_grain_desc *desc, const uint8_t *texels, double x, double z)
{
    const int32_t side = desc->side;
    const double u = fmod(x / desc->repeat, 1) * side - 0.5;
    const double v = fmod(z / desc->repeat, 1) * side - 0.5;
    if (isnan(u + v) || side < 1) {
        return NAN;
    }
    double sum = 0;
    for (int32_t i = 0; i < 4; i++) {
        const int64_t column = floor_to_int(u) + i % 2;
        const int64_t row = floor_to_int(v) + i / 2;
        sum += (1 - fabs(u - (double)column)) * (1 - fabs(v - (double)row)) *
               texels[wrap_index(row, side) * side + wrap_index(column, side)];
    }
    return sum * 2 / 255;
}
