// The field table of loam_physics.
#pragma once

#include <loam/fields.h>

extern const loam_fields lm_physics_fields;
