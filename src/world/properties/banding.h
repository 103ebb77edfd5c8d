// The field tables of the colormap style, and of the height bands that it is coloured by.
#pragma once

#include <loam/fields.h>

extern const loam_fields lm_banding_fields;
extern const loam_fields lm_colormap_fields;
extern const char *const lm_palette_names[];
