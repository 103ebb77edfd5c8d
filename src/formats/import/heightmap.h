// Turns a raster into rows of heights in metres: it decodes colours, applies ranges and units, and if asked flips the
// rows and fills voids. A void is a sample with no data.
#pragma once

#include <loam/world.h>

#include "formats/io/spool.h"
#include "formats/raster/raster.h"

typedef struct heightmap {
    const loam_world_desc *host;
    const char *name;
    raster grid;
    double *values;                ///< One row of the raster.
    double divisor, scale, offset; ///< height = value / divisor * scale + offset
    bool ranged;                   ///< The values are fractions of a range of heights.
    bool is_range_guessed;         ///< Neither the caller nor the file gave that range.
    bool flip;
    bool spooled; ///< All rows are decoded into `rows` before the first is returned.
    spool rows;
    uint64_t voids;
    double least, most; ///< Of the values so far.
} heightmap;

/// The heightmap must not move afterwards, and must be closed even if this fails.
bool lm_heightmap_open(heightmap *map, const loam_world_desc *host, const loam_import_desc *desc, file_input input,
                       loam_error *error);
void lm_heightmap_close(heightmap *map);

/// A loam_row_function whose context is a heightmap. A void that is not filled is NaN.
bool lm_heightmap_row(void *context, int32_t row, float *heights, loam_error *error);

/// Whether `height` would come back as `read` after an export to a file like this one, and an import.
bool lm_heightmap_round_trips(const heightmap *map, float read, double height);

/// Logs what reading all the rows has shown. `void_outcome` says what became of voids that were not filled.
void lm_heightmap_report(const heightmap *map, const char *void_outcome);

/// The size of a unit of length that is not LOAM_UNIT_AUTO.
double lm_unit_in_metres(loam_unit unit);
