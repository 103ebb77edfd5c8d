// How a terrain is drawn. These structs are part of its properties, and so are saved with it.
#ifndef LOAM_APPEARANCE_H
#define LOAM_APPEARANCE_H

#include "base.h"

/// sRGB, from 0 to 1.
typedef struct loam_colour {
    double red, green, blue;
} loam_colour;

typedef enum loam_detail_policy {
    LOAM_DETAIL_WALK,     ///< Full detail near the camera, and little enough beyond for any frame rate.
    LOAM_DETAIL_OVERVIEW, ///< As much as the picture's pixels can show.
    LOAM_DETAIL_FIXED,    ///< One level everywhere.
} loam_detail_policy;

typedef struct loam_display {
    bool hidden;
    uint32_t mask; ///< Drawn in frames whose mask shares a bit with it.
    loam_detail_policy detail;
    int32_t level; ///< For LOAM_DETAIL_FIXED.
} loam_display;

/// A frame has one light: that of its oldest terrain, unless the host gives its own.
typedef struct loam_light {
    double sun_azimuth;     ///< Degrees clockwise from north, which is -z.
    double sun_height;      ///< Degrees above the horizon.
    loam_colour sun_colour; ///< Above the air, which reddens a low sun by itself.
    double sun_strength;
    double exposure;
    double clouds; ///< The share of the sky that they cover.
    double haze;   ///< 1 is a fair day.
    loam_colour haze_colour;
    double fog;        ///< The share of light lost in each metre at `fog_base`.
    double fog_base;   ///< Metres above sea level.
    double fog_height; ///< Metres over which it thins to 1/e.
    loam_colour fog_colour;
    double shadow_distance; ///< Metres out to which small things cast shadows. Hills do so at any distance.
    double occlusion;       ///< How much hollows darken.
} loam_light;

typedef enum loam_sea {
    LOAM_SEA_AUTO, ///< To the horizon where any ground is below sea level, and otherwise none.
    LOAM_SEA_NONE,
    LOAM_SEA_HORIZON,
    LOAM_SEA_EDGE, ///< Ends at the edge of a bounded terrain.
} loam_sea;

typedef struct loam_water {
    loam_sea sea;
    bool inland;                ///< Whether lakes and rivers are drawn.
    loam_colour shallow_colour; ///< Of white ground under a quarter of `clarity`.
    loam_colour deep_colour;
    double clarity; ///< Metres of depth at which the bed is lost.
    double waves, foam;
} loam_water;

/// What a colormap's bands are measured by. NaN, the default, follows the generator, or else the land itself.
typedef struct loam_banding {
    double base, amplitude; ///< A band of height h lies at local y = base + h * amplitude.
    double seed;            ///< Of the mottle.
} loam_banding;

#endif
