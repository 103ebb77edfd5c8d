// Between sRGB and linear light.
#pragma once

#include <loam/appearance.h>

loam_vec3 lm_linear_colour(loam_colour colour);
loam_colour lm_srgb_colour(loam_vec3 linear);
