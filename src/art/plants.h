// The built-in procedural models: trees, bushes and rocks.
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

/// A model with all of its storage. The first image is wood or stone, and the second is foliage.
typedef struct plant {
    loam_model model; ///< First, so that a pointer to the model is a pointer to the plant.
    loam_allocator allocator;
    loam_model_vertex vertices[MOST_PLANT_VERTICES];
    uint32_t indices[MOST_PLANT_INDICES];
    loam_model_image images[2];
    plant_image pixels[2];
    swatch scratch;
    uint64_t seed;
} plant;

// plant_images.c

/// `papery` is from 0, furrowed, to 1, as on a birch.
void lm_paint_bark(plant_image *image, swatch *scratch, paint colour, float papery);
void lm_paint_stone(plant_image *image, swatch *scratch);

/// The share of a bough's length at which it is widest.
#define BOUGH_SHOULDER 0.5

/// A conifer's bough, within a kite from the bottom of the image to the top.
void lm_paint_bough(plant_image *image, paint colour);

/// A round spray of needles.
void lm_paint_tufts(plant_image *image, paint colour);

/// A round spray of leaves.
void lm_paint_leaves(plant_image *image, paint colour, float leaf_length, int twigs);
