#include "terrain/appearance.h"

#include <loam/appearance.h>

#include "base/fields.h"

#define COLOUR_FIELD(owner, member) NUMBER_FIELD(owner, member, 0, 1), .unit = "sRGB"

static const char *const policies[] = {"walk", "overview", "fixed", NULL};

static const loam_field display_fields[] = {
    {BOOL_FIELD(loam_display, hidden), .help = "Leave the terrain out of pictures"},
    {SEED_FIELD(loam_display, mask), .initial = {1}, .help = "Bits, of which a frame's mask must share one"},
    {CHOICE_FIELD(loam_display, detail, policies), .help = "How detail falls with distance"},
    {INT_FIELD(loam_display, level, 0, 30), .help = "The level that fixed detail draws; 0 is every sample"},
};
const loam_fields lm_display_table = FIELD_TABLE(loam_display, display_fields);

static const loam_field light_fields[] = {
    {NUMBER_FIELD(loam_light, sun_azimuth, -360, 360), .initial = {255}, .unit = "degrees",
     .help = "The sun's bearing, clockwise from north (-z)"},
    {NUMBER_FIELD(loam_light, sun_height, -10, 90), .initial = {30}, .unit = "degrees",
     .help = "The sun's angle above the horizon"},
    {COLOUR_FIELD(loam_light, sun_colour), .initial = {1, 1, 1}, .help = "Sunlight before the air colours it"},
    {NUMBER_FIELD(loam_light, sun_strength, 0, 100), .initial = {1}, .help = "Brightness of sun and sky"},
    {NUMBER_FIELD(loam_light, exposure, 0.001, 1000), .initial = {1}, .help = "Scales light before tone mapping"},
    {NUMBER_FIELD(loam_light, clouds, 0, 1), .initial = {0.35}, .help = "Share of the sky under cloud"},
    {NUMBER_FIELD(loam_light, haze, 0, 100), .initial = {1}, .help = "Density of the haze that blues far hills"},
    {COLOUR_FIELD(loam_light, haze_colour), .initial = {1, 1, 1}, .help = "Tints the haze"},
    {NUMBER_FIELD(loam_light, fog, 0, 1), .unit = "1/m", .help = "Density of low fog at its base"},
    {NUMBER_FIELD(loam_light, fog_base, -1e5, 1e5), .unit = "m", .help = "Where fog has that density, over sea level"},
    {NUMBER_FIELD(loam_light, fog_height, 1, 1e5), .initial = {40}, .unit = "m", .help = "Rise over which fog thins"},
    {COLOUR_FIELD(loam_light, fog_colour), .initial = {0.85, 0.87, 0.9}, .help = "Colour of the fog"},
    {NUMBER_FIELD(loam_light, shadow_distance, 0, 10000), .initial = {400}, .unit = "m",
     .help = "Reach of sharp shadows; hills cast theirs at any distance"},
    {NUMBER_FIELD(loam_light, occlusion, 0, 1), .initial = {1}, .help = "How much hollows darken"},
};
const loam_fields lm_light_table = FIELD_TABLE(loam_light, light_fields);

static const char *const seas[] = {"auto", "none", "horizon", "edge", NULL};

static const loam_field water_fields[] = {
    {CHOICE_FIELD(loam_water, sea, seas), .help = "How far the sea reaches; auto has one where ground lies below it"},
    {BOOL_FIELD(loam_water, inland), .initial = {1}, .help = "Draw lakes and rivers"},
    {COLOUR_FIELD(loam_water, shallow_colour), .initial = {0.42, 0.8, 0.8}, .help = "Pale ground under shallows"},
    {COLOUR_FIELD(loam_water, deep_colour), .initial = {0.03, 0.15, 0.22}, .help = "Water too deep to show its bed"},
    {NUMBER_FIELD(loam_water, clarity, 0.1, 200), .initial = {9}, .unit = "m", .help = "Depth that hides the bed"},
    {NUMBER_FIELD(loam_water, waves, 0, 1), .initial = {0.5}, .help = "From a mirror to a choppy sea"},
    {NUMBER_FIELD(loam_water, foam, 0, 1), .initial = {0.5}, .help = "Foam at the shore and in rapids"},
};
const loam_fields lm_water_table = FIELD_TABLE(loam_water, water_fields);
