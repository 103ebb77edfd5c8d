// The reader and the writer of PNG files. png_format.c has their descriptor.
#pragma once

#include "formats/raster/image.h"
#include "formats/raster/raster.h"

bool lm_png_open(raster *grid, loam_error *error);

/// Takes big-endian integers. The PNG is appended to what the sink already holds.
image_writer lm_png_write;
