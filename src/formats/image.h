// A grid of pixels on its way into a file, and the writers of each form.
#pragma once

#include <loam/georeference.h>

#include "formats/samples.h"
#include "formats/sink.h"
#include "formats/stored_range.h"

typedef struct image {
    const loam_allocator *allocator;
    loam_extent size;
    int32_t channels; ///< 1, 3 or 4.
    sample_type type;
    bool holds_metres;
    range_text range; ///< Empty unless it holds heights as fractions.
    loam_georeference place;
    /// One row as `type` stores it, valid until the next; or NULL. Rows are asked for from 0 up.
    uint8_t *(*row)(void *context, int32_t row, loam_error *error);
    void *context;
} image;

static inline size_t image_row_size(const image *picture)
{
    return (size_t)picture->size.x * (size_t)picture->channels * (size_t)picture->type.size;
}

typedef bool image_writer(const image *picture, file_sink *sink, loam_error *error);

/// Takes big-endian integers. It adds the file to what the sink already holds.
image_writer lm_png_write;
/// These take floats in the host's byte order.
image_writer lm_tiff_write;
image_writer lm_exr_write;
/// Takes any type.
image_writer lm_raw_write;
