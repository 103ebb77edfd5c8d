// Terrains as text and as JSON, on standard output.
#pragma once

#include "support/cli.h"

/// By loam_kind, and closed by NULL.
extern const char *const kind_names[];

/// One line about a terrain that has just been saved in `path`.
void print_summary(const loam_world *world, loam_terrain terrain, const char *path);

/// Its facts, then its properties under the keys that `loam set` takes.
void print_terrain(const loam_world *world, loam_terrain terrain);
void print_terrain_json(const loam_world *world, loam_terrain terrain);
