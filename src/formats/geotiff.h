// The tags by which GeoTIFF and GDAL give a TIFF its place, units and nodata.
#pragma once

#include "formats/image.h"
#include "formats/raster.h"

#include <tiffio.h>

bool lm_geotiff_read(TIFF *tiff, raster *grid, loam_error *error);

/// Call before any sample is written. NaN is declared as nodata, and heights as metres or by their range.
bool lm_geotiff_write(TIFF *tiff, const image *picture, loam_error *error);
