// The tags by which GeoTIFF and GDAL give a TIFF its place, units and nodata.
#pragma once

#include "formats/raster.h"

#include <tiffio.h>

bool lm_geotiff_read(TIFF *tiff, raster *grid, loam_error *error);

/// Call before any sample is written. NaN is declared as nodata, and heights as metres.
bool lm_geotiff_write(TIFF *tiff, const loam_georeference *place, bool holds_metres, loam_error *error);
