#include "generate.h"

#include "commands.h"
#include "describe.h"

typedef struct kind_flags {
    loam_kind kind;
} kind_flags;

static loam_terrain make_terrain(loam_world *world, const void *desc, loam_error *error)
{
    return loam_generate(world, desc, error);
}

void parse_generation(int count, char **words, generation *job)
{
    static const char *const kinds[] = {"heightfield", NULL};
    static const loam_field kind_fields[] = {{CLI_CHOICE(kind_flags, kind, kinds), .help = "The kind of terrain"}};
    static const loam_fields kind_table = CLI_TABLE(kind_flags, kind_fields);
    kind_flags kind = {LOAM_KIND_HEIGHTFIELD};
    job->desc = loam_generate_defaults();
    job->terrain = (new_terrain){.make = make_terrain, .recipe = &job->desc};
    const cli_command command = {
        .name = "generate",
        .operands = {"WORLD"},
        .summary = "Makes land from a seed, and saves it as the folder WORLD. The same flags give the same land on "
                   "every machine. After an interruption, the same command carries on where it was.",
        .examples = {"loam generate island.loam --seed 7", "loam generate range.loam --size 4096x2048 --height 900",
                     "loam generate planet.loam --endless",
                     "loam generate island.loam --add --name islet --size 256 --position 1500,0,0"},
        .groups = {{"Land", loam_generate_fields(), &job->desc},
                   {NULL, &kind_table, &kind},
                   new_terrain_world_flags(&job->terrain),
                   new_terrain_property_flags(&job->terrain)},
    };
    job->arguments = cli_parse(&command, count, words);
    job->terrain.path = job->arguments.operands[0];
    job->desc.properties = &job->terrain.properties;
}

static int describe_world(const generation *job)
{
    loam_world *world = cli_open_world(&job->arguments);
    loam_terrain made;
    const bool is_open = loam_world_terrains(world, &made, 1) == 1;
    if (is_open) {
        print_summary(world, made, job->terrain.path);
    }
    loam_world_destroy(world);
    return is_open ? CLI_SUCCESS : CLI_FAILURE;
}

int generate_folder(generation *job, const loam_team *team)
{
    const int status = prepare_new_terrain(&job->arguments, NULL, &job->terrain);
    if (team ? !team->agree(team->context, status == CLI_SUCCESS) : status != CLI_SUCCESS) {
        return status == CLI_SUCCESS ? CLI_FAILURE : status;
    }
    const loam_world_desc host = cli_world_desc(&job->arguments);
    loam_error error;
    if (!loam_generate_folder(job->terrain.path, &job->desc, &host, team, &error)) {
        return cli_fail(&error);
    }
    return team && team->rank != 0 ? CLI_SUCCESS : describe_world(job);
}

int command_generate(int count, char **words)
{
    generation job;
    parse_generation(count, words, &job);
    if (job.terrain.flags.add) {
        return save_new_terrain(&job.arguments, &job.terrain);
    }
    cli_cancel_on_interrupt();
    return generate_folder(&job, NULL);
}
