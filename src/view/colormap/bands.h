// Colour by height and slope.
#pragma once

#include <loam/colormap.h>

typedef struct band_colours {
    double height;
    loam_colour level, steep;
    bool grassy;
} band_colours;

typedef struct band_list {
    band_colours bands[LOAM_MAX_BANDS]; ///< From the lowest up.
    int32_t count;
} band_list;

bool lm_bands_read(band_list *list, const loam_band *bands, int32_t count, loam_error *error);

/// The colour at a normalised height, and how much of it is level grass, from 0 to 1.
loam_colour lm_bands_colour(const band_list *list, double height, double slope, double *turf);
