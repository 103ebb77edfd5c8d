#include "world/properties/look.h"

#include "base/fields/fields.h"

#include <loam/heightfield.h>

#include <math.h>

/// By default there is no snow unless the peak is this many metres above the lowest dry ground.
#define LEAST_SNOWY_RELIEF 350

/// The lowest default snow line on georeferenced land, in metres. Few places on Earth keep snow lower than this.
#define LEAST_SURVEYED_SNOW 2600

static const loam_field fields[] = {
    {NUMBER_FIELD(loam_look, sea_level, -LOAM_MAX_HEIGHT, LOAM_MAX_HEIGHT), .unit = "m",
     .help = "World height of the sea"},
    {NUMBER_FIELD(loam_look, sand_height, 0, LOAM_MAX_HEIGHT), .initial = {2}, .unit = "m",
     .help = "How far above water the sand reaches; 0 for none"},
    {NUMBER_FIELD(loam_look, snow_height, -LOAM_MAX_HEIGHT, LOAM_MAX_HEIGHT), .initial = {NAN}, .optional = true,
     .unit = "m", .help = "World height of the snow line; auto picks one for the land, and none under 350 m peaks"},
    {NUMBER_FIELD(loam_look, rock_slope, 0.01, 1), .initial = {0.25},
     .help = "The slope, as 1 - normal.y, from which ground is bare rock"},
    {NUMBER_FIELD(loam_look, dirt, 0, 1), .initial = {0.3}, .help = "How much dirt shows"},
    {NUMBER_FIELD(loam_look, dry_grass, 0, 1), .initial = {0.35}, .help = "How much of the grass is dry"},
    {NUMBER_FIELD(loam_look, tint, 0, 4), .initial = {1, 1, 1}, .help = "Multiplies the ground's red, green and blue"},
    {VERSION_FIELD(loam_look, LOAM_LAYERS_VERSION),
     .help = "The version of the layer rules; a version never changes its output"},
};

const loam_fields lm_look_fields = FIELD_TABLE(loam_look, fields);

void lm_choose_snow_line(loam_properties *properties, height_range range)
{
    if (!isnan(properties->look.snow_height)) {
        return;
    }
    const double peak = properties->position.y + range.high;
    const double foot = fmax(properties->position.y + range.low, properties->look.sea_level);
    const double line = peak - foot < LEAST_SNOWY_RELIEF ? LOAM_MAX_HEIGHT : floor(foot + 0.7 * (peak - foot));
    const double lowest = properties->georeference.keys[0] ? properties->position.y + LEAST_SURVEYED_SNOW : line;
    properties->look.snow_height = fmin(fmax(line, lowest), LOAM_MAX_HEIGHT);
}
