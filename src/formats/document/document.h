// The terrain document, a JSON format from a web terrain library: a square heightfield centred on the origin, with its
// biome regions.
#pragma once

#include "formats/format.h"

enum {
    DOCUMENT_VERSION = 1,
    LEAST_RESOLUTION = 2,
    MOST_RESOLUTION = 4096
};

terrain_importer lm_document_read;
terrain_exporter lm_document_write;
