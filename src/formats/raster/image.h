// An image that is being exported. The writer of a format asks it for one row of pixels at a time.
#pragma once

#include <loam/georeference.h>

#include "formats/io/sink.h"
#include "formats/raster/samples.h"
#include "formats/raster/stored_range.h"

typedef struct image {
    const loam_allocator *allocator;
    loam_extent size;
    int32_t channels; ///< 1, 3 or 4.
    sample_type type;
    bool holds_metres; ///< Its pixels are heights in metres.
    range_text range;  ///< Empty unless it holds heights as fractions.
    loam_georeference place;
    /// One row, encoded as `type` and valid until the next call; or NULL on failure. Rows are asked for from 0 up.
    uint8_t *(*row)(void *context, int32_t row, loam_error *error);
    void *context;
} image;

static inline size_t image_row_size(const image *picture)
{
    return (size_t)picture->size.x * (size_t)picture->channels * (size_t)picture->type.size;
}

typedef bool image_writer(const image *picture, file_sink *sink, loam_error *error);
