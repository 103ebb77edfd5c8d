// The reader and the writer of OpenEXR files. exr_format.c has their descriptor.
#pragma once

#include "formats/raster/image.h"
#include "formats/raster/raster.h"

bool lm_exr_open(raster *grid, loam_error *error);

/// Takes floats in the host's byte order.
image_writer lm_exr_write;
