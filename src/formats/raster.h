// A grid of numbers in a file of any form, read a row at a time.
#pragma once

#include <loam/formats.h>
#include <loam/georeference.h>

#include "formats/source.h"
#include "formats/stored_range.h"

#define METRES_PER_FOOT 0.3048
#define METRES_PER_US_FOOT (1200.0 / 3937.0)

typedef enum raster_meaning {
    HOLDS_HEIGHTS,
    HOLDS_FRACTIONS, ///< Of a range, which few files give.
    HOLDS_EITHER     ///< Only the values can tell.
} raster_meaning;

/// What a file says about its grid.
typedef struct raster_facts {
    loam_extent samples;
    int32_t channels; ///< Grey, grey and alpha, RGB or RGBA.
    raster_meaning meaning;
    double full_scale;    ///< The value that the top of a range stands for; 0 where none can.
    double range[2];      ///< The metres that 0 and full scale stand for; both 0 where the file does not say.
    double scale, offset; ///< height = value * scale + offset
    double height_unit;   ///< In metres; 0 where the file does not say.
    double nodata;        ///< NaN where none is declared.
    bool surveyed;        ///< A GIS form, where the usual marks for a void count though they are not declared.
    loam_georeference georeference;
    double map_unit; ///< Of the georeference: in metres, or in degrees where `map_in_degrees` is set.
    bool map_in_degrees;
} raster_facts;

static inline bool has_own_range(const raster_facts *facts)
{
    return facts->range[0] != facts->range[1];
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
    byte_source source;
    raster_facts facts;
    /// Gives each sample's channels in turn. Rows are asked for once each, from 0 up.
    bool (*read_row)(raster *grid, int32_t row, double *values, loam_error *error);
    void (*close)(raster *grid); ///< Frees what `reader` holds, but not `reader` itself.
    void *reader;
};

/// Reads the header of one file. The raster must stay where it is, and be closed even where this fails.
bool lm_raster_open(raster *grid, const raster_request *request, file_input input, loam_error *error);

/// The same, but where the path names one of a set of tiles, the raster is the whole set.
bool lm_raster_open_set(raster *grid, const raster_request *request, file_input input, loam_error *error);

bool lm_raster_read(raster *grid, int32_t row, double *values, loam_error *error);

/// Accepts a zeroed raster.
void lm_raster_close(raster *grid);

/// Memory for one row of values.
double *lm_raster_allocate_row(const raster *grid, loam_error *error);

// For the readers, one a form. Their messages leave out the file's name.

/// Sets the size that a header claims, where it is within Loam's limits.
bool lm_raster_set_size(raster *grid, double width, double depth, loam_error *error);

/// Refuses a header whose samples would need at least `least_size` bytes, where the file has fewer.
bool lm_raster_check_room(const raster *grid, double least_size, loam_error *error);

bool lm_png_open(raster *grid, loam_error *error);
bool lm_tiff_open(raster *grid, loam_error *error);
bool lm_exr_open(raster *grid, loam_error *error);
bool lm_raw_open(raster *grid, loam_error *error);
bool lm_hgt_open(raster *grid, loam_error *error);
bool lm_asc_open(raster *grid, loam_error *error);
