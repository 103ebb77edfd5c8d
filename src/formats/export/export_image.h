// Exports a heightmap or another map as an image, in one file or in tiles, a band of rows at a time.
#pragma once

#include "formats/export/export_job.h"
#include "formats/raster/image.h"

/// How a format stores an image.
typedef struct image_encoding {
    image_writer *write;
    sample_type type;   ///< Integers are cut to 8 bits for maps of several channels and for holes, unless headerless.
    bool is_headerless; ///< The file can then have only one channel, and has the byte order that the caller asks for.
} image_encoding;

bool lm_export_image(export_job *job, image_encoding encoding, loam_error *error);
