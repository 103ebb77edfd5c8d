// The field table of loam_georeference.
#pragma once

#include <loam/fields.h>

extern const loam_fields lm_georeference_fields;
