// The built-in models: a conifer, a broadleaf tree, a bush and a rock, grown from seeded numbers.
#pragma once

#include <loam/art.h>

#include "art/swatches.h"

enum {
    MOST_PLANT_VERTICES = 2048,
    MOST_PLANT_INDICES = 6144
};

/// sRGB and alpha.
typedef struct plant_image {
    uint8_t texels[SWATCH_TEXELS][4];
} plant_image;

/// The first image is wood or stone, and the second is foliage.
typedef struct plant {
    loam_model model; ///< First, so that it stands for the whole.
    loam_allocator allocator;
    loam_model_vertex vertices[MOST_PLANT_VERTICES];
    uint32_t indices[MOST_PLANT_INDICES];
    loam_model_image images[2];
    plant_image pixels[2];
    swatch scratch;
    uint64_t seed;
} plant;

// plant_images.c

void lm_paint_bark(plant_image *image, swatch *scratch, paint colour);
void lm_paint_stone(plant_image *image, swatch *scratch);

/// A conifer's bough, from the bottom of the image to the top.
void lm_paint_bough(plant_image *image);

/// A round spray of leaves.
void lm_paint_leaves(plant_image *image, paint colour, float leaf_length, int twigs);
