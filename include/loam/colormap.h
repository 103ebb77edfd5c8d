// The cheapest way to draw a terrain: its colours baked into one texture (the colormap), and a tiling detail texture
// (the grain) to multiply over that. No GPU is needed.
#ifndef LOAM_COLORMAP_H
#define LOAM_COLORMAP_H

#include "appearance.h"
#include "base.h"
#include "layers.h"

/// Reads a CSS colour: "#5a8f3c", "#583", "rgb(90, 143, 60)", "rgb(35% 56% 24%)" or a name such as "olivedrab".
LOAM_API bool loam_colour_parse(const char *text, loam_colour *colour, loam_error *error);

/// One stop of a colour ramp by height. Ground between two bands gets a blend of their colours. A band counts as
/// grassy, and is mottled, if green is its strongest component.
typedef struct loam_band {
    double height;      ///< Normalised: (local y - base) / amplitude, by the terrain's banding.
    const char *colour; ///< As loam_colour_parse reads it.
    const char *steep;  ///< The colour of steep faces, or NULL.
} loam_band;

#define LOAM_MAX_BANDS 64

typedef struct loam_preset {
    const loam_band *bands;
    int32_t band_count;
    double roughness; ///< For the material that the colormap goes on.
    uint64_t reserved[2];
} loam_preset;

/// Returns a palette's bands. There are none for LOAM_PALETTE_LAYERS or an unknown palette.
LOAM_API loam_preset loam_palette_preset(loam_palette palette);

/// Gives a terrain's banding with each NaN resolved, from its generator or else from its lowest and highest points.
LOAM_API bool loam_terrain_get_banding(const loam_world *world, loam_terrain terrain, loam_banding *banding,
                                       loam_error *error);

/// Sets the colour at a terrain-local point, whose slope is 1 - normal.y, or returns false to use the palette there.
/// Called from any thread.
typedef bool loam_colour_function(void *context, loam_vec3 point, double slope, loam_colour *colour);

typedef struct loam_colormap_desc {
    uint32_t struct_size;
    loam_extent resolution; ///< The default is 1024 each way.
    loam_rect rect;         ///< The terrain-local area covered, from edge to edge. NaN, the default: the whole terrain.
    /// Bakes only these texels, as after an edit. They get the same values as in a full bake. A width of 0, the
    /// default, bakes all texels.
    loam_window part;
    loam_palette palette;
    int32_t band_count;
    const loam_band *bands;                ///< Your own bands, in any order, in place of the palette's.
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

/// Returns the dirty rectangle: the texels of `desc->part` that changes to the ground after revision `since` may have
/// affected. Its width is 0 if there are none.
LOAM_API loam_window loam_colormap_stale_part(const loam_world *world, loam_terrain terrain,
                                              const loam_colormap_desc *desc, uint64_t since);

/// Whether loam_colormap_bake could run without waiting for ground to load. If not, that ground is requested.
LOAM_API bool loam_colormap_is_ready(const loam_world *world, loam_terrain terrain, const loam_colormap_desc *desc);

typedef struct loam_grain_desc {
    uint32_t struct_size;
    int32_t side; ///< Texels; a power of two. The default is 256.
    uint32_t seed;
    double strength;      ///< From 0, a flat grey, to 1. The default is 0.5.
    double repeat;        ///< Metres that one tile spans. The default is 8.
    const uint8_t *image; ///< An RGBA image whose brightness replaces the built-in noise, or NULL.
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

/// Writes one linear byte a texel: the full-size tile, then each box-filtered mip down to one texel. The mean value is
/// a half, so the grain fades to nothing with distance. `desc` may be NULL.
LOAM_API bool loam_grain_bake(const loam_grain_desc *desc, uint8_t *texels, loam_error *error);

/// What to multiply the colormap by at local x and z, given the `desc` that made the grain. In a shader it is
/// 2 * texture(grain, position.xz / repeat).r.
LOAM_API double loam_grain_at(const loam_grain_desc *desc, const uint8_t *texels, double x, double z);

#endif
