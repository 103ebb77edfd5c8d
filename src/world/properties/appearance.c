#include "world/properties/appearance.h"

#include "base/fields/fields.h"
#include "world/properties/layer_mix.h"

#include <loam/appearance.h>

#include <math.h>

#define COLOUR_FIELD(owner, member) NUMBER_FIELD(owner, member, 0, 1), .unit = "sRGB"

static const char *const policies[] = {"walk", "overview", "fixed", NULL};

static const loam_field display_fields[] = {
    {BOOL_FIELD(loam_display, hidden), .help = "Leave the terrain out of pictures"},
    {SEED_FIELD(loam_display, mask), .initial = {1},
     .help = "The terrain is drawn in frames whose mask shares a bit with this"},
    {CHOICE_FIELD(loam_display, detail, policies), .help = "How the level of detail (LOD) falls with distance"},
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
    {NUMBER_FIELD(loam_light, fog_height, 1, 1e5), .initial = {40}, .unit = "m",
     .help = "The height over which fog thins"},
    {COLOUR_FIELD(loam_light, fog_colour), .initial = {0.85, 0.87, 0.9}, .help = "Colour of the fog"},
    {NUMBER_FIELD(loam_light, shadow_distance, 0, 10000), .initial = {400}, .unit = "m",
     .help = "Reach of sharp shadows; hills cast theirs at any distance"},
    {NUMBER_FIELD(loam_light, occlusion, 0, 1), .initial = {1}, .help = "Ambient occlusion: how much hollows darken"},
};
const loam_fields lm_light_table = FIELD_TABLE(loam_light, light_fields);

static const char *const seas[] = {"auto", "none", "horizon", "edge", NULL};

static const loam_field water_fields[] = {
    {CHOICE_FIELD(loam_water_style, sea, seas),
     .help = "How far the sea reaches; auto has one where ground lies below it"},
    {BOOL_FIELD(loam_water_style, inland), .initial = {1}, .help = "Draw lakes and rivers"},
    {COLOUR_FIELD(loam_water_style, shallow_colour), .initial = {0.42, 0.8, 0.8},
     .help = "The colour of pale ground under shallow water"},
    {COLOUR_FIELD(loam_water_style, deep_colour), .initial = {0.03, 0.15, 0.22},
     .help = "The colour of water too deep to show its bed"},
    {NUMBER_FIELD(loam_water_style, clarity, 0.1, 200), .initial = {9}, .unit = "m",
     .help = "The depth at which the bed is hidden"},
    {NUMBER_FIELD(loam_water_style, waves, 0, 1), .initial = {0.5}, .help = "From a mirror to a choppy sea"},
    {NUMBER_FIELD(loam_water_style, foam, 0, 1), .initial = {0.5}, .help = "Foam at the shore and in rapids"},
};
const loam_fields lm_water_table = FIELD_TABLE(loam_water_style, water_fields);

// Each item of an array is a field with a key of its own.
#define ITEM_FIELD(key, place, table)                                                                                  \
    .name = (key), .type = LOAM_FIELD_STRUCT, .offset = (place), .count = 1, .members = &(table)
#define CHOSEN .optional = true, .initial = {NAN}

static const loam_field material_fields[] = {
    {TEXT_FIELD(loam_material, texture), .role = LOAM_ROLE_ASSET,
     .help = "A PNG or JPEG that tiles, in place of the built-in texture"},
    {TEXT_FIELD(loam_material, normal_map), .role = LOAM_ROLE_ASSET,
     .help = "Its normal map, green up; without one it is worked out"},
    {NUMBER_FIELD(loam_material, repeat, 0.05, 1000), CHOSEN, .unit = "m", .help = "Length of one repeat"},
    {NUMBER_FIELD(loam_material, roughness, 0.1, 1), CHOSEN, .help = "From glossy to matt"},
    {NUMBER_FIELD(loam_material, tint, 0, 8), .initial = {1, 1, 1}, .help = "Multiplies red, green and blue"},
};
static const loam_fields material_table = FIELD_TABLE(loam_material, material_fields);

#define MATERIAL(key, layer) ITEM_FIELD(key, (layer) * sizeof(loam_material), material_table), .help = "A layer's look"
static const loam_field materials_fields[LOAM_MAX_LAYERS] = {
    {MATERIAL("grass", 0)},    {MATERIAL("dirt", 1)},      {MATERIAL("rock", 2)},     {MATERIAL("sand", 3)},
    {MATERIAL("snow", 4)},     {MATERIAL("dry_grass", 5)}, {MATERIAL("gravel", 6)},   {MATERIAL("mud", 7)},
    {MATERIAL("layer8", 8)},   {MATERIAL("layer9", 9)},    {MATERIAL("layer10", 10)}, {MATERIAL("layer11", 11)},
    {MATERIAL("layer12", 12)}, {MATERIAL("layer13", 13)},  {MATERIAL("layer14", 14)}, {MATERIAL("layer15", 15)},
    {MATERIAL("layer16", 16)}, {MATERIAL("layer17", 17)},  {MATERIAL("layer18", 18)}, {MATERIAL("layer19", 19)},
    {MATERIAL("layer20", 20)}, {MATERIAL("layer21", 21)},  {MATERIAL("layer22", 22)}, {MATERIAL("layer23", 23)},
    {MATERIAL("layer24", 24)}, {MATERIAL("layer25", 25)},  {MATERIAL("layer26", 26)}, {MATERIAL("layer27", 27)},
    {MATERIAL("layer28", 28)}, {MATERIAL("layer29", 29)},  {MATERIAL("layer30", 30)}, {MATERIAL("layer31", 31)},
};
const loam_fields lm_materials_table = FIELD_TABLE(loam_material[LOAM_MAX_LAYERS], materials_fields);

static const loam_field grass_fields[] = {
    {NUMBER_FIELD(loam_grass, density, 0, 2000), .initial = {310}, .unit = "1/m2",
     .help = "How many blades there are near the camera"},
    {NUMBER_FIELD(loam_grass, height, 0.02, 3), .initial = {0.34}, .unit = "m",
     .help = "The height of an ordinary blade"},
    {NUMBER_FIELD(loam_grass, radius, 1, 200), .initial = {90}, .unit = "m",
     .help = "The distance at which blades have faded out"},
    {NUMBER_FIELD(loam_grass, wind, 0, 1), .initial = {0.4}, .help = "How much grass and trees move"},
    {COLOUR_FIELD(loam_grass, root_colour), .initial = {0.19, 0.24, 0.1}, .help = "The colour at the foot of a blade"},
    {COLOUR_FIELD(loam_grass, tip_colour), .initial = {0.38, 0.44, 0.21}, .help = "The colour at the top of a blade"},
    {NUMBER_FIELD(loam_grass, flowers, 0, 1), .initial = {0.4}, .help = "How many flowers grow among the blades"},
};
const loam_fields lm_grass_table = FIELD_TABLE(loam_grass, grass_fields);

static const char *const footings[] = {"turf", "anywhere", LAYER_NAMES, NULL};

// All scatter rules have the same fields, and differ only in their defaults.
// clang-format off
#define RULE_TABLE(table, how_many, apart, share, patch, smallest, largest, slope, top, footing, lean, depth, reach,   \
                   cards, girth, stature, which)                                                                       \
    static const loam_field table##_fields[] = {                                                                       \
        {TEXT_FIELD(loam_scatter_rule, model), .role = LOAM_ROLE_ASSET,                                                \
         .help = "conifer, broadleaf, bush, rock, a .glb file or a program's own; empty for the usual"},               \
        {NUMBER_FIELD(loam_scatter_rule, tint, 0, 8), .initial = {1, 1, 1}, .help = "Multiplies red, green and blue"}, \
        {NUMBER_FIELD(loam_scatter_rule, density, 0, 400), .initial = {how_many}, .unit = "per 100 m2",                \
         .help = "How many stand within the rule's patches; 0 for none"},                                                                    \
        {NUMBER_FIELD(loam_scatter_rule, spacing, 0, 1000), .initial = {apart}, .unit = "m",                           \
         .help = "The least distance between two instances"},                                                                               \
        {NUMBER_FIELD(loam_scatter_rule, cover, 0, 1), .initial = {share}, .help = "Share of the land in patches"},    \
        {NUMBER_FIELD(loam_scatter_rule, patch_size, 1, 1e5), .initial = {patch}, .unit = "m",                         \
         .help = "The width of a patch"},                                                                                    \
        {NUMBER_FIELD(loam_scatter_rule, scale, 0.001, 1000), .initial = {smallest, largest},                          \
         .help = "The least and greatest scale"},                                                                                \
        {NUMBER_FIELD(loam_scatter_rule, steepest, 0, 90), .initial = {slope}, .unit = "degrees",                      \
         .help = "The steepest ground that it stands on"},                                                             \
        {NUMBER_FIELD(loam_scatter_rule, heights, -1e7, 1e7), .initial = {-1e7, top}, .unit = "m",                     \
         .help = "The least and greatest height above sea level"},                                                               \
        {CHOICE_FIELD(loam_scatter_rule, layer, footings), .initial = {footing}, .help = "The layer that instances stand on"},   \
        {TEXT_FIELD(loam_scatter_rule, biome), .help = "Only in this biome's regions"},                                \
        {NUMBER_FIELD(loam_scatter_rule, align, 0, 1), .initial = {lean}, .help = "From 0, upright, to 1, square to the slope"},        \
        {NUMBER_FIELD(loam_scatter_rule, sink, -100, 100), .initial = {depth}, .unit = "m",                            \
         .help = "How far instances sink into the ground, at scale 1"},                                                                       \
        {NUMBER_FIELD(loam_scatter_rule, radius, 1, 10000), .initial = {reach}, .unit = "m",                           \
         .help = "The distance out to which instances are drawn"},                                                                          \
        {NUMBER_FIELD(loam_scatter_rule, card_distance, 0, 10000), .optional = true, .initial = {cards}, .unit = "m",  \
         .help = "The distance beyond which an impostor replaces the mesh; 0 for never"},                                        \
        {NUMBER_FIELD(loam_scatter_rule, collider, 0, 1000), .initial = {girth, stature}, .unit = "m",                 \
         .help = "Radius and height of its solid capsule, at scale 1; 0 for none"},                                    \
        {SEED_FIELD(loam_scatter_rule, seed), .initial = {which}, .help = "Rules with the same seed place their instances alike"},         \
        {BOOL_FIELD(loam_scatter_rule, shadows), .initial = {1}, .help = "Whether instances cast shadows"},                     \
    };                                                                                                                 \
    static const loam_fields table = FIELD_TABLE(loam_scatter_rule, table##_fields)

RULE_TABLE(conifers,    2.8, 2.8, 0.46, 330, 0.4,  1.25, 46, 1e7, LOAM_FOOTING_TURF,     0,   0.3,  2400, 85,  0.25, 12,  1);
RULE_TABLE(broadleaves, 1.1, 5,   0.3,  210, 0.55, 1.3,  32, 420, LOAM_FOOTING_TURF,     0,   0.3,  2400, 85,  0.35, 8,   2);
RULE_TABLE(bushes,      7,   1,   0.13, 30,  0.45, 2.1,  42, 1e7, LOAM_FOOTING_TURF,     0.2, 0.2,  450,  40,  0,    0,   3);
RULE_TABLE(rocks,       4,   1,   0.1,  22,  0.2,  1.7,  45, 1e7, LOAM_FOOTING_TURF,     0.8, 0.2,  180,  NAN, 0.6,  0.7, 4);
RULE_TABLE(spares,      0,   1,   1,    100, 0.8,  1.2,  35, 1e7, LOAM_FOOTING_ANYWHERE, 0,   0,    300,  NAN, 0,    0,   5);
// clang-format on

static const char *const scatter_modes[] = {"auto", "on", "off", NULL};

const char *const lm_rule_choices[] = {"conifers", "broadleaves", "bushes", "rocks",  "rule4",  "rule5",  "rule6",
                                       "rule7",    "rule8",       "rule9",  "rule10", "rule11", "rule12", "rule13",
                                       "rule14",   "rule15",      "rule16", "rule17", "rule18", "rule19", "rule20",
                                       "rule21",   "rule22",      "rule23", "rule24", "rule25", "rule26", "rule27",
                                       "rule28",   "rule29",      "rule30", "rule31", "all",    NULL};

#define RULE(key, index, table) ITEM_FIELD(key, offsetof(loam_scatter, rules[index]), table), .help = "A rule"
// clang-format off
#define SPARE(index) {RULE("rule" #index, index, spares)}
// clang-format on
static const loam_field scatter_fields[] = {
    {CHOICE_FIELD(loam_scatter, mode, scatter_modes),
     .help = "Whether the terrain has scatter; auto is on for generated land"},
    {VERSION_FIELD(loam_scatter, LOAM_SCATTER_VERSION),
     .help = "The version of the placement; a version never moves an instance"},
    {RULE("conifers", 0, conifers)},
    {RULE("broadleaves", 1, broadleaves)},
    {RULE("bushes", 2, bushes)},
    {RULE("rocks", 3, rocks)},
    // clang-format off
    SPARE(4), SPARE(5), SPARE(6), SPARE(7), SPARE(8), SPARE(9), SPARE(10), SPARE(11), SPARE(12), SPARE(13),
    SPARE(14), SPARE(15), SPARE(16), SPARE(17), SPARE(18), SPARE(19), SPARE(20), SPARE(21), SPARE(22), SPARE(23),
    SPARE(24), SPARE(25), SPARE(26), SPARE(27), SPARE(28), SPARE(29), SPARE(30), SPARE(31),
    // clang-format on
};
const loam_fields lm_scatter_table = FIELD_TABLE(loam_scatter, scatter_fields);
