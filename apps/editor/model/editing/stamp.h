// Reads a heightmap file into the small grid that the stamp tool presses into the ground.
#pragma once

#include <loam/loam.h>

typedef struct stamp_grid {
    /// From 0 to 1, so that the tool's scale is the stamp's height in metres. NULL until a file has been read.
    float *heights;
    loam_extent samples;
} stamp_grid;

/// Imports the file into a temporary world with the settings `host`. On failure the stamp stays as it was.
bool stamp_read(stamp_grid *stamp, const loam_world_desc *host, const char *path, loam_error *error);
void stamp_free(stamp_grid *stamp);
