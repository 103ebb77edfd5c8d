// `loam generate` in two steps, parsing and generating, so that loam-mpi can start MPI between them.
#pragma once

#include "new_terrain.h"

/// It points into itself, and so must not move once it is parsed.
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

/// Generates a new world straight into its folder, with a team of processes or, if `team` is NULL, alone.
/// Returns the exit code.
int generate_folder(generation *job, const loam_team *team);
