// Voxel terrains for tests.
#pragma once

#include "support/check.h"
#include "support/soup.h"

/// A cube of `size` 1 m voxels a side, in chunks of `chunk_cells`. With a size of 0 it is endless.
loam_terrain volume_of(loam_world *world, const loam_density *density, double size, int32_t chunk_cells);

/// A ball of about 0.35 of the size, with noise on it.
loam_terrain noisy_ball(loam_world *world, double size, int32_t chunk_cells);

/// Applies a tool that must succeed. `words` are its parameters' names and values, ending with NULL.
void use_tool(loam_world *world, loam_terrain land, const char *tool, loam_target target, const char *const *words);
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

loam_terrain_info facts_of(const loam_world *world, loam_terrain land);

loam_vec3 random_point(uint64_t *seed, double reach);
loam_vec3 random_direction(uint64_t *seed);

/// A ridge along z, 24 m high and about 60 m wide, for tunnels.
double bumpy_ridge(void *context, double x, double z);
