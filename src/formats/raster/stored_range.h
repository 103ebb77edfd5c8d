// The range of heights that Loam stores in an exported heightmap's header, so that an import needs no --range. It is
// the metres that 0 and full scale stand for, as text: "-40,472".
#pragma once

#include <loam/base.h>

/// The name under which it is stored: in a PNG's text chunk, an EXR's attribute, or an item of GDAL's metadata.
#define RANGE_KEY "LoamHeightRange"

typedef struct range_text {
    char text[72];
} range_text;

range_text lm_range_to_text(const double range[2]);

/// Leaves `range` alone unless the text starts with two different numbers.
void lm_range_from_text(const char *text, double range[2]);
