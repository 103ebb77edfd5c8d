#include "world/properties/banding.h"

#include "base/fields/fields.h"

#include <loam/appearance.h>
#include <loam/heightfield.h>

#include <math.h>

static const loam_field fields[] = {
    {NUMBER_FIELD(loam_banding, base, -LOAM_MAX_HEIGHT, LOAM_MAX_HEIGHT), .optional = true, .initial = {NAN},
     .unit = "m", .help = "The height that a colormap's bands count from"},
    {NUMBER_FIELD(loam_banding, amplitude, 0, 2 * LOAM_MAX_HEIGHT), .optional = true, .initial = {NAN}, .unit = "m",
     .help = "How far above that a band of height 1 lies"},
    {NUMBER_FIELD(loam_banding, seed, -1e18, 1e18), .optional = true, .initial = {NAN},
     .help = "The seed of the colormap's mottle"},
};

const loam_fields lm_banding_fields = FIELD_TABLE(loam_banding, fields);

const char *const lm_palette_names[] = {"grass", "sand", "snow", "rock", "layers", NULL};

static const loam_field style_fields[] = {
    {BOOL_FIELD(loam_colormap_style, shown), .help = "Draw one baked picture in place of the textured layers"},
    {CHOICE_FIELD(loam_colormap_style, palette, lm_palette_names), .help = "Bands by height, or the ground layers"},
    {INT_FIELD(loam_colormap_style, resolution, 16, 8192), .initial = {1024},
     .help = "Texels along the picture's side"},
    {NUMBER_FIELD(loam_colormap_style, mottle, 0, 1), .initial = {0.35}, .help = "How patchy the grassy bands are"},
    {NUMBER_FIELD(loam_colormap_style, grain, 0, 1), .initial = {0.5}, .help = "The strength of the detail close up"},
    {NUMBER_FIELD(loam_colormap_style, grain_repeat, 0.01, 1e4), .initial = {8}, .unit = "m",
     .help = "The length after which the grain repeats"},
};

const loam_fields lm_colormap_fields = FIELD_TABLE(loam_colormap_style, style_fields);
