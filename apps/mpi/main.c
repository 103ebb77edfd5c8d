// loam-mpi: `loam generate`, shared among the ranks of an MPI job over a folder that all can reach.
#include "generate.h"

#include <mpi.h>
#include <string.h>

static bool agree(void *context, bool succeeded)
{
    (void)context;
    int all = succeeded;
    return MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD) == MPI_SUCCESS && all;
}

int main(int count, char **words)
{
    if (count < 2 || strcmp(words[1], "generate") != 0) {
        const bool asks_for_help = count == 2 && strcmp(words[1], "--help") == 0;
        fputs("Usage: mpirun -n N loam-mpi generate WORLD [the flags of 'loam generate']\n",
              asks_for_help ? stdout : stderr);
        return asks_for_help ? CLI_SUCCESS : CLI_WRONG_USAGE;
    }
    // Wrong flags end the program here, before there is any rank to leave waiting.
    generation job;
    parse_generation(count - 2, words + 2, &job);
    if (job.terrain.flags.add) {
        return cli_wrong_usage("a team makes a new world; add to one with 'loam generate --add'");
    }
    if (job.is_made_on_demand) {
        return cli_wrong_usage("voxel terrain is made on demand, so there is nothing to share; use 'loam generate'");
    }
    int threading = 0;
    loam_team team = {.agree = agree};
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &team.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &team.count);
    job.arguments.common.quiet = job.arguments.common.quiet || team.rank != 0;
    const int status = generate_folder(&job, &team);
    MPI_Finalize();
    return cli_finish(status);
}
