// The field table of loam_look, whose settings steer the rules for ground layers, and the default snow line.
#pragma once

#include <loam/terrain.h>

#include "store/region_file.h"

extern const loam_fields lm_look_fields;

/// If the snow line is NaN, this chooses one for ground with this local height range. The choice is stored, so that an
/// edit in one place cannot move the snow in another.
void lm_choose_snow_line(loam_properties *properties, height_range range);
