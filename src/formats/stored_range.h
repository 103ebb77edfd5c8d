// The metres that a heightmap's 0 and full scale stand for, as text in its header: "-40,472".
#pragma once

#include <loam/base.h>

/// The keyword of a PNG's text chunk, the name of an EXR's attribute, and that of an item of GDAL's metadata.
#define RANGE_KEY "LoamHeightRange"

typedef struct range_text {
    char text[72];
} range_text;

range_text lm_range_to_text(const double range[2]);

/// Leaves `range` alone unless the text starts with two different numbers.
void lm_range_from_text(const char *text, double range[2]);
