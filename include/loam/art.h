// The built-in textures and trees, as plain buffers for any renderer. They are made on request, and need no world.
// Each `allocator` may be NULL, for the C library's. Safe from any thread.
#ifndef LOAM_ART_H
#define LOAM_ART_H

#include "appearance.h"
#include "base.h"
#include "hooks.h"
#include "layers.h"

/// How a layer's swatch is laid, where its loam_material says nothing else.
typedef struct loam_texturing {
    loam_colour colour; ///< The mean, which is also how it looks from afar.
    double repeat;      ///< Metres.
    double roughness;
    double persistence; ///< The share of its contrast that is left each time that it is enlarged for distant ground.
    double mottle;      ///< How patchy it is, from 0 to 1.
    uint64_t reserved[4];
} loam_texturing;

LOAM_API loam_texturing loam_layer_texturing(loam_layer layer);

#define LOAM_SWATCH_SIDE 512

/// A layer's texture, which tiles; after the built-in layers, dirt's. It takes 1.5 MiB, so keep it off the stack.
typedef struct loam_swatch {
    /// Linear red, green and blue over their means, where 255 stands for 2; and a height to blend layers by.
    uint8_t shades[LOAM_SWATCH_SIDE * LOAM_SWATCH_SIDE][4];
    /// The height's slope along a row and down a column, from -2 to 2.
    uint8_t slopes[LOAM_SWATCH_SIDE * LOAM_SWATCH_SIDE][2];
} loam_swatch;

LOAM_API bool loam_swatch_bake(const loam_allocator *allocator, loam_layer layer, loam_swatch *swatch,
                               loam_error *error);

/// A swatch and its mean colour from a picture of LOAM_SWATCH_SIDE pixels a side, each 4 bytes of sRGB and alpha.
/// `normals` is a normal map of that form with green up, or NULL to take brightness for height.
LOAM_API bool loam_swatch_from_image(const loam_allocator *allocator, const uint8_t *pixels, const uint8_t *normals,
                                     loam_swatch *swatch, loam_colour *mean, loam_error *error);

#define LOAM_NOISE_TEXTURE_SIDE 256

/// Writes 4 bytes for each texel of a texture that tiles: a broad noise, a finer one, and the slopes of a sea along a
/// row and down a column. 128 is zero, and the whole range is seven standard deviations.
LOAM_API bool loam_noise_texture_bake(const loam_allocator *allocator, uint8_t *texels, loam_error *error);

#define LOAM_BILLOW_TEXTURE_SIDE 64

/// Writes a byte for each texel of a cube that tiles, for clouds: 255 at the heart of a lump, and 0 between lumps.
LOAM_API bool loam_billow_texture_bake(const loam_allocator *allocator, uint8_t *texels, loam_error *error);

typedef struct loam_model_vertex {
    float position[3]; ///< Metres from the model's foot, with y up.
    float normal[3];
    float uv[2];     ///< From the image's top left. It repeats.
    float colour[3]; ///< Linear. It multiplies the image.
    float openness;  ///< The share of the sky's light that reaches here.
    float sway;      ///< Metres that a strong wind moves it.
    float leafiness; ///< From 0, solid, to 1, which lets light through.
    float image;     ///< An index into the model's images.
} loam_model_vertex;

/// Four bytes of sRGB and alpha for each pixel, from the top row down. Alpha below a half cuts the surface away.
typedef struct loam_model_image {
    const uint8_t *pixels;
    int32_t width, height;
} loam_model_image;

/// Triangles, drawn from both sides.
typedef struct loam_model {
    const loam_model_vertex *vertices;
    const uint32_t *indices;
    const loam_model_image *images; ///< At most 16. With none, colours alone count.
    int32_t vertex_count, index_count, image_count;
} loam_model;

#define LOAM_MAX_SPECIES 3

/// The species that a model's name stands for, in turn, and then NULL. Any name but those of these mixes is itself.
///
///     conifer: spruce, fir, pine        bush: shrub, juniper
///     broadleaf: oak, beech, birch      rock: boulder, slab, stones
LOAM_API const char *loam_model_species(const char *name, int32_t index);

/// Grows one of those species, the first of a mix, or "scrub"; or returns NULL.
LOAM_API loam_model *loam_model_create(const loam_allocator *allocator, const char *name, loam_error *error);

/// Only for what loam_model_create made. Accepts NULL.
LOAM_API void loam_model_destroy(loam_model *model);

/// The name of the model that rule number `rule` places: its own, or the built-in one that an empty name stands for.
LOAM_API const char *loam_scatter_model(const loam_scatter *scatter, int32_t rule);

#endif
