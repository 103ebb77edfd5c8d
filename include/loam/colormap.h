// The ground's colours baked into one picture, and a grain to tile over it: the cheapest way to draw a terrain.
// No GPU is needed.
#ifndef LOAM_COLORMAP_H
#define LOAM_COLORMAP_H

#include "appearance.h"
#include "base.h"
#include "layers.h"

/// Reads a CSS colour: "#5a8f3c", "#583", "rgb(90, 143, 60)", "rgb(35% 56% 24%)" or a name such as "olivedrab".
LOAM_API bool loam_colour_parse(const char *text, loam_colour *colour, loam_error *error);

/// Ground takes a band's colour at its height, and a blend between two. A band is grassy where it is most of all green.
typedef struct loam_band {
    double height;      ///< Normalised: (local y - base) / amplitude, by the terrain's banding.
    const char *colour; ///< As loam_colour_parse reads it.
    const char *steep;  ///< For steep faces, or NULL.
} loam_band;

#define LOAM_MAX_BANDS 64

typedef struct loam_preset {
    const loam_band *bands;
    int32_t band_count;
    double roughness; ///< For the material that the colormap goes on.
    uint64_t reserved[2];
} loam_preset;

/// A palette's bands. It has none where `palette` is no palette of bands.
LOAM_API loam_preset loam_palette_preset(loam_palette palette);

/// A terrain's banding with each NaN settled: from its generator, or else from its lowest and highest points.
LOAM_API bool loam_terrain_get_banding(const loam_world *world, loam_terrain terrain, loam_banding *banding,
                                       loam_error *error);

/// Gives the colour at a terrain-local point, whose slope is 1 - normal.y; or returns false to leave it to the palette.
/// Called from any thread.
typedef bool loam_colour_function(void *context, loam_vec3 point, double slope, loam_colour *colour);

typedef struct loam_colormap_desc {
    uint32_t struct_size;
    loam_extent resolution; ///< The default is 1024 each way.
    loam_rect rect; ///< The local ground that it covers, from edge to edge. NaN, the default: the whole terrain.
    /// The texels to bake, as after an edit: each is just what a bake of all would give. A width of 0, the default:
    /// all.
    loam_window part;
    loam_palette palette;
    int32_t band_count;
    const loam_band *bands;                ///< In place of the palette's, in any order.
    double mottle;                         ///< How patchy grassy bands are, from 0 to 1. The default is 0.35.
    loam_colour_function *colour_function; ///< May be NULL.
    void *context;
} loam_colormap_desc;

LOAM_API void loam_colormap_desc_init(loam_colormap_desc *desc, size_t size);

static inline loam_colormap_desc loam_colormap_defaults(void)
{
    loam_colormap_desc desc;
    loam_colormap_desc_init(&desc, sizeof desc);
    return desc;
}

/// Writes 4 bytes of opaque sRGB for each texel of the part, with rows along +z, on all the world's threads. It reads
/// only the level of detail that the resolution can show. `desc` may be NULL.
LOAM_API bool loam_colormap_bake(const loam_world *world, loam_terrain terrain, const loam_colormap_desc *desc,
                                 uint8_t *texels, loam_error *error);

/// The texels of the part that changes to the ground since that revision may have reached. Its width is 0 for none.
LOAM_API loam_window loam_colormap_stale_part(const loam_world *world, loam_terrain terrain,
                                              const loam_colormap_desc *desc, uint64_t since);

/// Whether loam_colormap_bake would not have to wait for ground. If it would, that ground is asked for.
LOAM_API bool loam_colormap_is_ready(const loam_world *world, loam_terrain terrain, const loam_colormap_desc *desc);

typedef struct loam_grain_desc {
    uint32_t struct_size;
    int32_t side; ///< Texels; a power of two. The default is 256.
    uint32_t seed;
    double strength;      ///< From 0, a flat grey, to 1. The default is 0.5.
    double repeat;        ///< Metres that one tile spans. The default is 8.
    const uint8_t *image; ///< RGBA whose brightness takes the place of the noise, or NULL.
    loam_extent image_size;
} loam_grain_desc;

LOAM_API void loam_grain_desc_init(loam_grain_desc *desc, size_t size);

static inline loam_grain_desc loam_grain_defaults(void)
{
    loam_grain_desc desc;
    loam_grain_desc_init(&desc, sizeof desc);
    return desc;
}

/// Bytes in a grain of this side with all its mips.
static inline size_t loam_grain_size(int32_t side)
{
    return (4 * (size_t)side * (size_t)side - 1) / 3;
}

/// Writes one linear byte a texel: the tile, then each box-filtered mip down to one texel. They average a half, so the
/// grain fades to nothing with distance. `desc` may be NULL.
LOAM_API bool loam_grain_bake(const loam_grain_desc *desc, uint8_t *texels, loam_error *error);

/// What to multiply the colormap by at local x and z, given the `desc` that made the grain. In a shader it is
/// 2 * texture(grain, position.xz / repeat).r.
LOAM_API double loam_grain_at(const loam_grain_desc *desc, const uint8_t *texels, double x, double z);

#endif
