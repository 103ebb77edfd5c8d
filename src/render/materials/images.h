// The user's pictures, as squares of the size that the texture arrays have.
#pragma once

#include <loam/loam.h>

enum {
    IMAGE_SIDE = 512,
    IMAGE_TEXELS = IMAGE_SIDE * IMAGE_SIDE
};

/// sRGB and alpha.
typedef struct square_image {
    uint8_t texels[IMAGE_TEXELS][4];
} square_image;

/// One of the world's assets, or else a file through its hooks. The caller releases it.
uint8_t *lm_asset_load(const loam_world *world, const char *name, size_t *size, loam_error *error);

/// Of a PNG or JPEG.
bool lm_image_decode(const uint8_t *bytes, size_t size, square_image *image, loam_error *error);

bool lm_image_load(const loam_world *world, const char *name, square_image *image, loam_error *error);

bool lm_image_resample(const uint8_t *pixels, loam_extent size, square_image *image, loam_error *error);
