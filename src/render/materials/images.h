// Loads the user's PNG and JPEG images, resampled to the size of the texture arrays.
#pragma once

#include <loam/loam.h>

enum {
    IMAGE_SIDE = 512,
    IMAGE_TEXELS = IMAGE_SIDE * IMAGE_SIDE
};

/// Each texel is sRGB and alpha.
typedef struct square_image {
    uint8_t texels[IMAGE_TEXELS][4];
} square_image;

/// Reads one of the world's assets, or else a file through the world's hooks. The caller releases the bytes.
uint8_t *lm_asset_load(const loam_world *world, const char *name, size_t *size, loam_error *error);

/// Decodes a PNG or JPEG, and resamples it.
bool lm_image_decode(const uint8_t *bytes, size_t size, square_image *image, loam_error *error);

bool lm_image_load(const loam_world *world, const char *name, square_image *image, loam_error *error);

bool lm_image_resample(const uint8_t *pixels, loam_extent size, square_image *image, loam_error *error);
