#include "generate/v1/climate.h"

#include <loam/heightfield.h>

#include <math.h>

/// Land whose tree line would lie less than this many metres above its plains gets none.
#define LEAST_WOODED_HEIGHT 50

typedef struct setting {
    const char *key, *value;
} setting;

static const setting island[] = {
    {"look.rock_slope", "0.3"},
    {"water.clarity", "14"},
    {"look.dry_grass", "0.3"},
    {"scatter.conifers.cover", "0.42"},
    {"scatter.conifers.scale", "0.35,0.95"},
    {"scatter.broadleaves.cover", "0.5"},
    {"scatter.broadleaves.density", "1.6"},
    {"scatter.broadleaves.scale", "0.45,1"},
    {"scatter.broadleaves.steepest", "40"},
    {"materials.sand.tint", "1.15,1.17,1.2"},
    {NULL, NULL},
};

static const setting hills[] = {
    {"look.dirt", "0.2"},
    {"look.rock_slope", "0.3"},
    {"look.sand_height", "1.2"},
    {"grass.flowers", "0.6"},
    {"scatter.conifers.cover", "0.18"},
    {"scatter.broadleaves.cover", "0.36"},
    {"scatter.rocks.cover", "0.05"},
    {"water.clarity", "5"},
    {NULL, NULL},
};

static const setting mountains[] = {
    {"look.dirt", "0.2"},
    {"look.rock_slope", "0.31"},
    {"look.sand_height", "1.2"},
    {"materials.sand.tint", "0.5,0.56,0.66"},
    {"scatter.conifers.cover", "0.54"},
    {"scatter.broadleaves.cover", "0.22"},
    {"scatter.rocks.cover", "0.15"},
    {NULL, NULL},
};

static const setting dunes[] = {
    {"look.sand_height", "1e7"},
    {"look.rock_slope", "1"},
    {"materials.sand.tint", "1.4,0.98,0.66"},
    {"water.sea", "none"},
    {"light.clouds", "0.06"},
    {"light.haze_colour", "1,0.94,0.87"},
    {"scatter.bushes.model", "scrub"},
    {"scatter.bushes.layer", "sand"},
    {"scatter.bushes.density", "1.2"},
    {"scatter.bushes.cover", "0.2"},
    {"scatter.bushes.patch_size", "90"},
    {"scatter.bushes.scale", "0.4,1.3"},
    {"scatter.bushes.steepest", "7"},
    {"scatter.rocks.density", "0"},
    {NULL, NULL},
};

static const setting plateau[] = {
    {"look.dry_grass", "0.9"},
    {"materials.dry_grass.tint", "1.35,1.1,1.2"},
    {"look.dirt", "0.48"},
    {"look.rock_slope", "0.17"},
    {"look.snow_height", "1e7"},
    {"materials.rock.tint", "1.65,0.98,0.62"},
    {"materials.dirt.tint", "1.9,1.35,1.15"},
    {"materials.sand.tint", "1,0.8,0.65"},
    {"light.clouds", "0.25"},
    {"grass.density", "220"},
    {"grass.flowers", "0.1"},
    {"water.clarity", "3"},
    {"scatter.conifers.model", "pine"},
    {"scatter.conifers.density", "0.45"},
    {"scatter.conifers.cover", "0.3"},
    {"scatter.conifers.scale", "0.3,0.7"},
    {"scatter.broadleaves.cover", "0.08"},
    {"scatter.broadleaves.model", "oak"},
    {"scatter.broadleaves.scale", "0.3,0.7"},
    {"scatter.bushes.model", "scrub"},
    {"scatter.bushes.layer", "anywhere"},
    {"scatter.bushes.density", "3"},
    {"scatter.bushes.cover", "0.5"},
    {"scatter.rocks.cover", "0.25"},
    {"scatter.rocks.layer", "anywhere"},
    {"scatter.rocks.tint", "1.65,0.98,0.62"},
    {NULL, NULL},
};

// Flat land is for building on, so it has little dirt and no beach.
static const setting flat[] = {{"look.dirt", "0.15"}, {"look.sand_height", "0"}, {NULL, NULL}};

static const struct {
    const setting *settings;
    double tree_line; ///< As a share of the height. 0 for none.
} climates[] = {
    [LOAM_SHAPE_ISLAND] = {island, 0.5}, [LOAM_SHAPE_HILLS] = {hills, 0},     [LOAM_SHAPE_MOUNTAINS] = {mountains, 0.5},
    [LOAM_SHAPE_DUNES] = {dunes, 0},     [LOAM_SHAPE_PLATEAU] = {plateau, 0}, [LOAM_SHAPE_FLAT] = {flat, 0},
};

void lm_set_climate(const loam_generate_desc *desc, double elevation, const loam_fields *table,
                    loam_properties *properties)
{
    if (desc->function.height) {
        return;
    }
    const double usual_sand_height = properties->look.sand_height;
    for (const setting *entry = climates[desc->shape].settings; entry->key; entry++) {
        loam_fields_set(table, properties, entry->key, entry->value, NULL);
    }
    // An island of any shape has a sea and a beach.
    if (desc->island) {
        properties->water.sea = LOAM_SEA_AUTO;
        properties->look.sand_height = fmax(properties->look.sand_height, usual_sand_height);
    }
    // Conifers grow up to the tree line, and broadleaves to 0.6 of its height above the plains.
    const double woods = climates[desc->shape].tree_line * desc->height;
    if (woods > LEAST_WOODED_HEIGHT && elevation > -woods / 2 && elevation + woods < LOAM_MAX_HEIGHT) {
        properties->scatter.rules[0].heights[1] = round(elevation + woods);
        properties->scatter.rules[1].heights[1] = round(elevation + 0.6 * woods);
    }
}
