// The settings that steer the layer rules.
#pragma once

#include <loam/terrain.h>

#include "store/region_file.h"

extern const loam_fields lm_look_fields;

/// Where the snow line is left open, picks one for ground of this local range. It is then kept, so that an edit in
/// one place cannot move the snow in another.
void lm_choose_snow_line(loam_properties *properties, height_range range);
