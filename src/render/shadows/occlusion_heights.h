// Resamples a scene's heightfields onto the grid of an occlusion map.
#pragma once

#include "render/shadows/occlusion_map.h"

/// Writes the height of the highest ground or sea at each texel of `part`.
bool lm_occlusion_read_heights(const scene *shown, occlusion_grid grid, loam_window part, float *heights,
                               loam_error *error);

/// Whether those heights can be read without waiting. If not, the ground is requested.
bool lm_occlusion_heights_are_ready(const scene *shown, occlusion_grid grid, loam_window part);

/// The texels whose heights may have changed since a revision.
loam_window lm_occlusion_changed_texels(const scene *shown, occlusion_grid grid, uint64_t since);
