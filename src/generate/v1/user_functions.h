// Calls the functions that a program may supply in loam_generate_desc: its own shape, and `after`.
#pragma once

#include "generate/v1/landform.h"

/// Calls the caller's shape at a place in land metres, and gives it as relief.
float lm_user_relief(const landform *form, double x, double z);

/// Applies the caller's `after`, if there is one, at a place in land metres.
float lm_apply_after(const landform *form, float y, double x, double z);

/// Fails where the caller's functions gave a height that no terrain can hold.
bool lm_check_user_height(const landform *form, float y, loam_vec2 place, loam_error *error);
