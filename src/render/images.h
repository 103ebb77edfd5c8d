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

/// Reads a PNG or JPEG through the world's file hooks: from `folder` where it is there, and otherwise as named.
bool lm_image_load(const loam_world *world, const char *folder, const char *name, square_image *image,
                   loam_error *error);

bool lm_image_resample(const uint8_t *pixels, loam_extent size, square_image *image, loam_error *error);
