// What `loam generate` and `loam import` share: a new terrain's name and position, and the world that it goes into.
#pragma once

#include "support/cli.h"

typedef struct new_terrain_flags {
    bool add;
    bool force;
} new_terrain_flags;

typedef struct new_terrain {
    new_terrain_flags flags;
    loam_properties properties;
    const char *path; ///< Of the world.
    loam_terrain (*make)(loam_world *world, const void *recipe, loam_error *error);
    const void *recipe;
} new_terrain;

/// These two groups of flags set `terrain`, and give it its defaults.
cli_group new_terrain_world_flags(new_terrain *terrain);
cli_group new_terrain_property_flags(new_terrain *terrain);

/// Checks that the world's path may be written, and gives the terrain a name that is free in `world`, which may be
/// NULL. Returns an exit code, after printing any error.
int prepare_new_terrain(const cli_arguments *arguments, const loam_world *world, new_terrain *terrain);

/// Makes the terrain, saves its world and describes it. Returns the exit code.
int save_new_terrain(const cli_arguments *arguments, new_terrain *terrain);
