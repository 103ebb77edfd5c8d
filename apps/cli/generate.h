// `loam generate` in its two steps, which loam-mpi takes too.
#pragma once

#include "new_terrain.h"

/// It points into itself, and so must stay where it is.
typedef struct generation {
    cli_arguments arguments;
    loam_kind kind;
    bool is_made_on_demand; ///< Only a recipe is saved, so there is no work to resume or to share among a team.
    loam_generate_desc desc;
    loam_voxel_desc voxels;
    char density[CLI_PATH_SIZE];
    new_terrain terrain;
} generation;

/// Ends the program after --help, and on wrong usage.
void parse_generation(int count, char **words, generation *job);

/// Makes a new world, alone where `team` is NULL. Returns the exit code.
int generate_folder(generation *job, const loam_team *team);
