// Colour bands: a colour ramp over height, with a second colour in each band for steep slopes.
#pragma once

#include <loam/colormap.h>

typedef struct band_colours {
    double height;
    loam_colour level, steep;
    bool grassy; ///< Its level colour is mostly green, so it is mottled.
} band_colours;

typedef struct band_list {
    band_colours bands[LOAM_MAX_BANDS]; ///< From the lowest up.
    int32_t count;
} band_list;

/// Parses the colours of up to LOAM_MAX_BANDS bands, and sorts the bands by height.
bool lm_bands_read(band_list *list, const loam_band *bands, int32_t count, loam_error *error);

/// The colour at a normalised height and a slope. `turf` becomes the share of it that is level grass, from 0 to 1.
loam_colour lm_bands_colour(const band_list *list, double height, double slope, double *turf);
