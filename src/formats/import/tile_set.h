// Reads a set of files named like name_x0_y0.png as one raster. One row of tiles is open at a time.
#pragma once

#include "formats/raster/raster.h"

/// As lm_raster_open, but if the path names a set of tiles, or one tile of a set, the raster is the whole set.
bool lm_raster_open_set(raster *grid, const raster_request *request, file_input input, loam_error *error);
