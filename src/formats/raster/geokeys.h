// Converts GeoTIFF's keys, which name a coordinate system, to and from the text that loam_georeference keeps.
#pragma once

#include <loam/georeference.h>

#define KEYS_OF_WGS_84 "1024=2 2048=4326"

enum {
    KEY_MODEL = 1024,
    KEY_RASTER_TYPE = 1025,
    KEY_ANGLE_UNIT = 2054,
    KEY_PROJECTED_SYSTEM = 3072,
    KEY_LENGTH_UNIT = 3076,
    KEY_LENGTH_UNIT_SIZE = 3077,
    KEY_VERTICAL_SYSTEM = 4096,
    KEY_VERTICAL_UNIT = 4099,
    MOST_KEYS = 64
};

enum {
    MODEL_GEOGRAPHIC = 2,
    PIXEL_IS_POINT = 2
};

typedef struct geokey {
    uint16_t id;
    bool is_real;
    double value;
} geokey;

/// Only the keys whose value is a single number. Those that hold text are descriptions, and are not kept.
typedef struct geokeys {
    geokey keys[MOST_KEYS];
    int32_t count;
} geokeys;

/// A key's value, or 0.
double lm_geokey(const geokeys *keys, uint16_t id);

/// Returns false, and leaves the text empty, if the keys do not fit.
bool lm_geokeys_to_text(const geokeys *keys, loam_georeference *place);
bool lm_geokeys_from_text(geokeys *keys, const loam_georeference *place, loam_error *error);
