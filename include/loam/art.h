// The built-in procedural textures and models, as plain buffers for any renderer. They are made on request, and need no
// world. Each `allocator` may be NULL, to use malloc. All calls are safe from any thread.
#ifndef LOAM_ART_H
#define LOAM_ART_H

#include "appearance.h"
#include "base.h"
#include "hooks.h"
#include "layers.h"

/// The defaults for drawing a layer's texture. The layer's loam_material may override some of them.
typedef struct loam_texturing {
    loam_colour colour; ///< The texture's mean colour, which is how the layer looks from afar.
    double repeat;      ///< Metres that one tile spans.
    double roughness;
    double persistence; ///< The fraction of contrast kept each time the texture is enlarged for distant ground.
    double mottle;      ///< How patchy it is, from 0 to 1.
    uint64_t reserved[4];
} loam_texturing;

LOAM_API loam_texturing loam_layer_texturing(loam_layer layer);

#define LOAM_SWATCH_SIDE 512

/// A swatch is a layer's tiling texture. It takes 1.5 MiB, so keep it off the stack.
typedef struct loam_swatch {
    /// Linear red, green and blue, each divided by its mean, with 255 standing for 2. The fourth byte is a height, for
    /// height-based blending between layers.
    uint8_t shades[LOAM_SWATCH_SIDE * LOAM_SWATCH_SIDE][4];
    /// The gradient of that height along a row and down a column, from -2 to 2. It serves as the normal map.
    uint8_t slopes[LOAM_SWATCH_SIDE * LOAM_SWATCH_SIDE][2];
} loam_swatch;

/// Makes a layer's built-in texture. Layers after the built-in ones get the texture of dirt.
LOAM_API bool loam_swatch_bake(const loam_allocator *allocator, loam_layer layer, loam_swatch *swatch,
                               loam_error *error);

/// Makes a swatch, and finds its mean colour, from an image of LOAM_SWATCH_SIDE pixels a side with 4 bytes of sRGB and
/// alpha each. `normals` is a normal map in the same layout with green up, or NULL to use brightness as height.
LOAM_API bool loam_swatch_from_image(const loam_allocator *allocator, const uint8_t *pixels, const uint8_t *normals,
                                     loam_swatch *swatch, loam_colour *mean, loam_error *error);

#define LOAM_NOISE_TEXTURE_SIDE 256

/// Bakes a tiling noise texture of 4 bytes a texel: a broad noise, a finer noise, and the gradient of sea waves along a
/// row and down a column. 128 stands for zero, and the range of a byte spans seven standard deviations.
LOAM_API bool loam_noise_texture_bake(const loam_allocator *allocator, uint8_t *texels, loam_error *error);

#define LOAM_BILLOW_TEXTURE_SIDE 64

/// Bakes a tiling 3D noise texture for clouds, of one byte a texel: 255 in the middle of a puff, and 0 between puffs.
LOAM_API bool loam_billow_texture_bake(const loam_allocator *allocator, uint8_t *texels, loam_error *error);

typedef struct loam_model_vertex {
    float position[3]; ///< Metres from the model's foot, with y up.
    float normal[3];
    float uv[2];     ///< Measured from the image's top left. The image repeats.
    float colour[3]; ///< Linear. It multiplies the image.
    float openness;  ///< Ambient occlusion: the fraction of the sky's light that reaches the vertex.
    float sway;      ///< Metres that a strong wind moves the vertex.
    float leafiness; ///< Translucency, from 0, opaque, to 1, which lets light through as a leaf does.
    float image;     ///< An index into the model's images.
} loam_model_vertex;

/// Four bytes of sRGB and alpha for each pixel, from the top row down. Alpha is tested: below a half, nothing is drawn.
typedef struct loam_model_image {
    const uint8_t *pixels;
    int32_t width, height;
} loam_model_image;

/// An indexed triangle mesh, drawn two-sided.
typedef struct loam_model {
    const loam_model_vertex *vertices;
    const uint32_t *indices;
    const loam_model_image *images; ///< At most 16. With none, only the vertex colours are used.
    int32_t vertex_count, index_count, image_count;
} loam_model;

#define LOAM_MAX_SPECIES 3

/// Returns species number `index` of a model name, or NULL after the last. These four names stand for mixes of species,
/// and any other name is its own only species:
///
///     conifer: spruce, fir, pine        bush: shrub, juniper
///     broadleaf: oak, beech, birch      rock: boulder, slab, stones
LOAM_API const char *loam_model_species(const char *name, int32_t index);

/// Builds the model of one of those species, or of "scrub". A mix gives its first species. Returns NULL on failure.
LOAM_API loam_model *loam_model_create(const loam_allocator *allocator, const char *name, loam_error *error);

/// Frees a model from loam_model_create, and no other. Accepts NULL.
LOAM_API void loam_model_destroy(loam_model *model);

/// The name of the model that rule number `rule` places: its own, or the built-in one that an empty name stands for.
LOAM_API const char *loam_scatter_model(const loam_scatter *scatter, int32_t rule);

#endif
