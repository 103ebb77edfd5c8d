// A raster as rows of heights in metres: decoded, scaled, and flipped and filled where that is asked.
#pragma once

#include <loam/world.h>

#include "formats/raster.h"
#include "formats/spool.h"

typedef struct heightmap {
    const loam_world_desc *host;
    const char *name;
    raster grid;
    double *values;
    double divisor, scale, offset; ///< height = value / divisor * scale + offset
    bool ranged;
    bool is_range_guessed; ///< Neither the caller nor the file gave it.
    bool flip;
    bool spooled;
    spool rows;
    uint64_t voids;
    double least, most; ///< Of the values so far.
} heightmap;

/// The heightmap must stay where it is, and be closed even where this fails.
bool lm_heightmap_open(heightmap *map, const loam_world_desc *host, const loam_import_desc *desc, file_input input,
                       loam_error *error);
void lm_heightmap_close(heightmap *map);

/// A loam_row_function whose context is a heightmap. A void that is not filled is NaN.
bool lm_heightmap_row(void *context, int32_t row, float *heights, loam_error *error);

/// Whether an export of `height`, to a file like this one, would have given `read`.
bool lm_heightmap_stands_for(const heightmap *map, float read, double height);

/// Logs what reading all the rows has shown. `fate` is what became of voids that were not filled.
void lm_heightmap_report(const heightmap *map, const char *fate);

/// The size of a unit of length that is not LOAM_UNIT_AUTO.
double lm_unit_in_metres(loam_unit unit);
