// Recognises the format of a file, and opens it as a raster.
#pragma once

#include "formats/raster/raster.h"

/// Reads the header of one file. The raster must not move afterwards, and must be closed even if this fails.
bool lm_raster_open(raster *grid, const raster_request *request, file_input input, loam_error *error);
