// Reads the pixels of each map that can be exported (heights, normals, slope, layers, colour and so on), one a sample.
#pragma once

#include "formats/export/export_job.h"

int32_t lm_map_channels(const export_job *job);

/// Gives each sample's channels in turn: world y for heights, and otherwise fractions from 0 to 1. With `keep_holes`,
/// the height of a hole is NaN.
bool lm_map_read(const export_job *job, loam_window window, bool keep_holes, double *values, loam_error *error);
