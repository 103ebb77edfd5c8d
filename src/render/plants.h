// The built-in models: a conifer, a broadleaf tree, a bush and a rock, grown from seeded numbers.
#pragma once

#include <loam/render.h>

#include "render/images.h"
#include "render/swatches.h"

enum {
    MOST_PLANT_VERTICES = 2048,
    MOST_PLANT_INDICES = 6144
};

/// The first image is wood or stone, and the second is foliage.
typedef struct plant {
    loam_model model;
    loam_model_vertex vertices[MOST_PLANT_VERTICES];
    uint32_t indices[MOST_PLANT_INDICES];
    loam_model_image images[2];
    square_image pixels[2];
    swatch scratch;
    uint64_t seed;
} plant;

/// `grown` starts as zeros. Fails where no built-in model has that name.
bool lm_plant_grow(plant *grown, const char *name, loam_error *error);

/// The model of a rule that names none.
const char *lm_usual_model(int32_t rule);

// plant_images.c

void lm_paint_bark(square_image *image, swatch *scratch, paint colour);
void lm_paint_stone(square_image *image, swatch *scratch);

/// A conifer's bough, from the bottom of the image to the top.
void lm_paint_bough(square_image *image);

/// A round spray of leaves.
void lm_paint_leaves(square_image *image, paint colour, float leaf_length, int twigs);
