// Bakes the terrain's colormap into a PNG that spans the job's window from its first sample to its last. Unlike the
// other maps, it has a resolution of its own.
#pragma once

#include "formats/export/export_job.h"
#include "formats/io/sink.h"

/// Writes the PNG as the job's own file.
bool lm_export_texture(export_job *job, loam_error *error);

/// Appends the PNG to a sink, as the texture of a mesh.
bool lm_colour_texture_write(const export_job *job, file_sink *sink, loam_error *error);
