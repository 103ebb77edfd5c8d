#include "world/properties/georeference.h"

#include "base/fields/fields.h"

#include <loam/georeference.h>

static const loam_field fields[] = {
    {NUMBER_FIELD(loam_georeference, origin, -1e13, 1e13), .help = "East and north of the first sample on its map"},
    {NUMBER_FIELD(loam_georeference, column_step, -1e13, 1e13), .help = "East and north to the next sample along x"},
    {NUMBER_FIELD(loam_georeference, row_step, -1e13, 1e13), .help = "East and north to the next sample along z"},
    {TEXT_FIELD(loam_georeference, keys), .help = "The map's coordinate system, as GeoTIFF keys"},
};

const loam_fields lm_georeference_fields = FIELD_TABLE(loam_georeference, fields);
