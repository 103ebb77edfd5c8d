// Reads and writes the tags in which GeoTIFF and GDAL keep a TIFF's georeferencing, units and nodata value.
#pragma once

#include "formats/raster/image.h"
#include "formats/raster/raster.h"

#include <tiffio.h>

bool lm_geotiff_read(TIFF *tiff, raster *grid, loam_error *error);

/// Call before any sample is written. NaN is declared as nodata, and heights as metres or by their range.
bool lm_geotiff_write(TIFF *tiff, const image *picture, loam_error *error);
