// Describes terrains on standard output, as text or as JSON.
#pragma once

#include "support/cli.h"

/// Indexed by loam_kind, and closed by NULL.
extern const char *const kind_names[];

/// Prints one line about a terrain that has just been saved in `path`.
void print_summary(const loam_world *world, loam_terrain terrain, const char *path);

/// Prints a terrain's size, bounds and hash, then its properties under the keys that `loam set` takes.
void print_terrain(const loam_world *world, loam_terrain terrain);
void print_terrain_json(const loam_world *world, loam_terrain terrain);
