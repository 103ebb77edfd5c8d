#include "view/colormap/bands.h"

#include <loam/generate.h>

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"

#include <assert.h>

// The steep colour fades in between these slopes: about 30 and 48 degrees.
#define LEVEL_SLOPE 0.13
#define STEEP_SLOPE 0.33

loam_preset loam_palette_preset(loam_palette palette)
{
    static const loam_band grass[] = {
        {-0.02, "#b9a97e", "#8d8068"}, {0.03, "#62833c", "#74684f"}, {0.3, "#527636", "#6e6557"},
        {0.6, "#6c7c45", "#716c63"},   {0.82, "#847c66", "#6f6b66"}, {1, "#9c988f", "#77746f"},
    };
    static const loam_band sand[] = {
        {0, "#b8996a", "#9c7b52"},
        {0.3, "#d3b580", "#ad8352"},
        {0.7, "#e0c795", "#b07c4f"},
        {1, "#ead9b0", "#a4714a"},
    };
    static const loam_band snow[] = {
        {0, "#b9c7d3", "#6b7078"},
        {0.3, "#dbe4ec", "#666a72"},
        {0.7, "#eef2f6", "#71757d"},
        {1, "#fbfcfd", "#868b94"},
    };
    static const loam_band rock[] = {
        {0, "#59534b", "#46423e"},
        {0.35, "#756d62", "#57524c"},
        {0.7, "#8a847b", "#66625d"},
        {1, "#a7a39c", "#7b7873"},
    };
    static const loam_preset presets[] = {
        {grass, COUNT_OF(grass), .roughness = 0.95},
        {sand, COUNT_OF(sand), .roughness = 0.9},
        {snow, COUNT_OF(snow), .roughness = 0.55},
        {rock, COUNT_OF(rock), .roughness = 0.85},
    };
    return (size_t)palette < COUNT_OF(presets) ? presets[palette]
                                               : (loam_preset){.bands = NULL, .band_count = 0, .roughness = 0.9};
}

bool loam_terrain_get_banding(const loam_world *world, loam_terrain terrain, loam_banding *banding, loam_error *error)
{
    loam_properties properties = loam_properties_defaults();
    loam_terrain_info info = loam_terrain_info_defaults();
    if (!loam_terrain_get_properties(world, terrain, &properties, error) ||
        !loam_terrain_get_info(world, terrain, &info, error)) {
        return false;
    }
    loam_generate_desc generator = loam_generate_defaults();
    loam_banding fallback = {.base = 0, .amplitude = 1, .seed = 0};
    if (loam_terrain_get_generator(world, terrain, &generator, NULL)) {
        fallback = (loam_banding){.base = generator.base, .amplitude = generator.height, .seed = generator.seed};
    } else if (info.low <= info.high) {
        fallback =
            (loam_banding){.base = info.low, .amplitude = info.high > info.low ? info.high - info.low : 1, .seed = 0};
    }
    const loam_banding own = properties.banding;
    *banding = (loam_banding){.base = isnan(own.base) ? fallback.base : own.base,
                              .amplitude = isnan(own.amplitude) ? fallback.amplitude : own.amplitude,
                              .seed = isnan(own.seed) ? fallback.seed : own.seed};
    return true;
}

bool lm_bands_read(band_list *list, const loam_band *bands, int32_t count, loam_error *error)
{
    assert(count >= 0 && count <= LOAM_MAX_BANDS);
    for (list->count = 0; list->count < count; list->count++) {
        const loam_band *band = &bands[list->count];
        band_colours read = {.height = band->height};
        if (!(isfinite(band->height) || FAIL(error, LOAM_ERROR_ARGUMENT, "its height is not a finite number")) ||
            !loam_colour_parse(band->colour, &read.level, error) ||
            !loam_colour_parse(band->steep ? band->steep : band->colour, &read.steep, error)) {
            lm_error_prefix(error, "band %d", list->count);
            return false;
        }
        read.grassy = read.level.green > MAX(read.level.red, read.level.blue);
        int32_t place = list->count;
        for (; place > 0 && list->bands[place - 1].height > read.height; place--) {
            list->bands[place] = list->bands[place - 1];
        }
        list->bands[place] = read;
    }
    return true;
}

static loam_colour mix(loam_colour from, loam_colour to, double share)
{
    return (loam_colour){from.red + (to.red - from.red) * share, from.green + (to.green - from.green) * share,
                         from.blue + (to.blue - from.blue) * share};
}

static double smoothstep(double from, double to, double value)
{
    const double share = to > from ? CLAMP((value - from) / (to - from), 0, 1) : 0;
    return share * share * (3 - 2 * share);
}

loam_colour lm_bands_colour(const band_list *list, double height, double slope, double *turf)
{
    assert(list->count > 0);
    const band_colours *last = &list->bands[list->count - 1];
    const band_colours *below = list->bands;
    while (below < last && below[1].height <= height) {
        below++;
    }
    const band_colours *above = MIN(below + 1, last);
    const double share = smoothstep(below->height, above->height, height);
    const double steepness = smoothstep(LEVEL_SLOPE, STEEP_SLOPE, slope);
    *turf = ((below->grassy ? 1 - share : 0) + (above->grassy ? share : 0)) * (1 - steepness);
    return mix(mix(below->level, above->level, share), mix(below->steep, above->steep, share), steepness);
}
