// Fills the voids (nodata samples) of a grid that may be too large for memory, by Laplace interpolation.
#pragma once

#include "formats/io/spool.h"

/// Replaces each NaN among the float rows in `heights` by a smooth surface that meets the samples around. At least
/// one sample must be a number.
bool lm_fill_voids(spool *heights, loam_extent samples, loam_error *error);
