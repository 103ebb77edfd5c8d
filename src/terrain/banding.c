#include "terrain/banding.h"

#include <loam/appearance.h>
#include <loam/heightfield.h>

#include "base/fields.h"

#include <math.h>

static const loam_field fields[] = {
    {NUMBER_FIELD(loam_banding, base, -LOAM_MAX_HEIGHT, LOAM_MAX_HEIGHT), .optional = true, .initial = {NAN},
     .unit = "m", .help = "The height that a colormap's bands count from"},
    {NUMBER_FIELD(loam_banding, amplitude, 0, 2 * LOAM_MAX_HEIGHT), .optional = true, .initial = {NAN}, .unit = "m",
     .help = "How far above that a band of height 1 lies"},
    {NUMBER_FIELD(loam_banding, seed, -1e18, 1e18), .optional = true, .initial = {NAN},
     .help = "Of the colormap's mottle"},
};

const loam_fields lm_banding_fields = FIELD_TABLE(loam_banding, fields);
