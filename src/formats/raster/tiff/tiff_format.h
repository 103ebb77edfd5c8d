// The reader and the writer of TIFF files. tiff_format.c has their descriptor.
#pragma once

#include "formats/raster/image.h"
#include "formats/raster/raster.h"

bool lm_tiff_open(raster *grid, loam_error *error);

/// Takes floats in the host's byte order.
image_writer lm_tiff_write;
