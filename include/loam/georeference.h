// Where imported land lies on the Earth. Loam keeps this for exports, and does not use it to position the terrain.
#ifndef LOAM_GEOREFERENCE_H
#define LOAM_GEOREFERENCE_H

#include "base.h"

/// Each pair is east and north, in the map's own units. All zero where the place is not known.
typedef struct loam_georeference {
    double origin[2];      ///< The position of sample (0, 0), which is the centre of its pixel.
    double column_step[2]; ///< From a sample to the next along x.
    double row_step[2];    ///< From a sample to the next along z.
    /// The coordinate system as GeoTIFF keys, such as "1024=1 3072=32611". A real number has a decimal point.
    char keys[512];
    uint64_t reserved[8];
} loam_georeference;

#endif
