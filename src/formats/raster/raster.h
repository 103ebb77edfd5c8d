// A raster: a grid of numbers in a file of any format, read a row at a time. import/open_raster.h opens one.
#pragma once

#include <loam/formats.h>
#include <loam/georeference.h>

#include "formats/io/source.h"
#include "formats/raster/stored_range.h"

#define METRES_PER_FOOT 0.3048
#define METRES_PER_US_FOOT (1200.0 / 3937.0)

typedef enum raster_meaning {
    HOLDS_HEIGHTS,   ///< Values are lengths, such as metres.
    HOLDS_FRACTIONS, ///< Values are normalised to a range of heights, which few files state.
    HOLDS_EITHER     ///< The header does not say, so the values decide.
} raster_meaning;

/// What a file says about its grid.
typedef struct raster_header {
    loam_extent samples;
    int32_t channels; ///< From 1 to 4: grey, grey and alpha, RGB or RGBA.
    raster_meaning meaning;
    double full_scale;    ///< The value for the top of a range of heights; 0 if values cannot be fractions.
    double range[2];      ///< The metres that 0 and full scale stand for; both 0 where the file does not say.
    double scale, offset; ///< height = value * scale + offset
    double height_unit;   ///< In metres; 0 where the file does not say.
    double nodata;        ///< NaN where none is declared.
    bool is_gis_format;   ///< The usual nodata values of GIS files count as voids, even if they are not declared.
    loam_georeference georeference;
    double map_unit; ///< Of the georeference: in metres, or in degrees where `map_in_degrees` is set.
    bool map_in_degrees;
} raster_header;

static inline bool has_own_range(const raster_header *header)
{
    return header->range[0] != header->range[1];
}

/// What all the files of one import share.
typedef struct raster_request {
    const loam_allocator *allocator;
    loam_log log;
    loam_import_desc desc;
} raster_request;

typedef struct raster raster;

struct raster {
    raster_request request;
    const struct file_format *format; ///< NULL for a set of tiles.
    byte_source source;
    raster_header header;

    // The format's raster_opener fills in `header` and these three.

    /// Gives each sample's channels in turn. Rows are asked for once each, from 0 up.
    bool (*read_row)(raster *grid, int32_t row, double *values, loam_error *error);
    void (*close)(raster *grid); ///< Frees what `reader` holds, but not `reader` itself.
    void *reader;                ///< The format's own state, from the request's allocator.
};

bool lm_raster_read(raster *grid, int32_t row, double *values, loam_error *error);

/// Accepts a zeroed raster.
void lm_raster_close(raster *grid);

/// Memory for one row of values.
double *lm_raster_allocate_row(const raster *grid, loam_error *error);

// For the reader of each format. A reader's messages leave out the file's name, which is put before them later.

/// Sets the size that a header claims, or fails if that is beyond Loam's limits.
bool lm_raster_set_size(raster *grid, double width, double depth, loam_error *error);

/// Fails if the file has fewer than `least_size` bytes, the least that its claimed samples could take. This keeps a
/// damaged header from causing a huge allocation.
bool lm_raster_check_room(const raster *grid, double least_size, loam_error *error);
