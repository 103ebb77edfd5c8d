// The JSON terrain document of a web terrain library: a square centred on the origin, with its biome regions.
#pragma once

enum {
    DOCUMENT_VERSION = 1,
    LEAST_RESOLUTION = 2,
    MOST_RESOLUTION = 4096
};
