#include "generate.h"

#include "commands.h"
#include "describe.h"
#include "text_file.h"

#include <stdlib.h>
#include <string.h>

static loam_terrain make_terrain(loam_world *world, const void *recipe, loam_error *error)
{
    const generation *job = recipe;
    if (job->kind != LOAM_KIND_VOXEL) {
        return loam_generate(world, &job->desc, error);
    }
    const loam_terrain made = loam_voxel_create(world, &job->voxels, error);
    // What the library calls the density, the user knows as a file; and a fault in a file is not wrong usage.
    if (made.id == 0 && cli_starts_with(error->message, "density: ")) {
        const loam_error cause = *error;
        error->code = LOAM_ERROR_DAMAGED;
        snprintf(error->message, sizeof error->message, "%.160s%.340s", text_file_name(job->density),
                 cause.message + strlen("density"));
    }
    return made;
}

// The kind decides which flags there are, so it must be found before they are parsed.
static bool asks_for_voxels(int count, char **words)
{
    bool asks = false;
    for (int i = 0; i < count; i++) {
        if (strncmp(words[i], "--kind=", strlen("--kind=")) == 0) {
            asks = strcmp(words[i], "--kind=voxel") == 0;
        } else if (strcmp(words[i], "--kind") == 0 && i + 1 < count) {
            asks = strcmp(words[i + 1], "voxel") == 0;
        }
    }
    return asks;
}

static bool takes(const generation *job, bool is_voxel, const char *key, const char *value)
{
    generation scratch = *job;
    const loam_fields *table = is_voxel ? loam_voxel_fields() : loam_generate_fields();
    const loam_field *field = loam_fields_find(table, key);
    if (!field) {
        return is_voxel && strcmp(key, "density") == 0;
    }
    // Only these two take values of a different form for each kind.
    return (strcmp(key, "shape") != 0 && strcmp(key, "size") != 0) ||
           loam_fields_set(table, is_voxel ? (void *)&scratch.voxels : &scratch.desc, key, value, NULL);
}

// Ends the program at a flag that is only for the other kind of terrain.
static void check_kind(const generation *job, bool is_voxel, int count, char **words)
{
    for (int i = 0; i < count; i++) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) {
            return;
        }
    }
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (!cli_starts_with(words[i], "--")) {
            continue;
        }
        char key[CLI_KEY_SIZE];
        snprintf(key, sizeof key, "%.*s", (int)strcspn(words[i] + 2, "="), words[i] + 2);
        const char *value = strchr(words[i], '=') ? strchr(words[i], '=') + 1 : i + 1 < count ? words[i + 1] : "";
        if (!takes(job, is_voxel, key, value) && takes(job, !is_voxel, key, value)) {
            const bool shows_value = strcmp(key, "shape") == 0 || strcmp(key, "size") == 0;
            exit(cli_wrong_usage("--%s%s%s is for %s", key, shows_value ? " " : "", shows_value ? value : "",
                                 is_voxel ? "a heightfield; 'loam generate --kind voxel --help' has the flags of voxels"
                                          : "voxel terrain; add --kind voxel"));
        }
    }
}

void parse_generation(int count, char **words, generation *job)
{
    static const loam_field own_fields[] = {
        {CLI_CHOICE(generation, kind, kind_names), .help = "What to make, each with flags and --help of its own"},
        {CLI_TEXT(generation, density), .help = "A JSON description of the solid, in place of --shape"},
    };
    const bool is_voxel = asks_for_voxels(count, words);
    static loam_fields own_table = CLI_TABLE(generation, own_fields);
    own_table.count = 1 + is_voxel;
    *job = (generation){.desc = loam_generate_defaults(), .voxels = loam_voxel_defaults()};
    job->terrain = (new_terrain){.make = make_terrain, .recipe = job};
    const cli_command command = {
        .name = "generate",
        .operands = {"WORLD"},
        .summary = "Makes land from a seed, and saves it as the folder WORLD. The same flags give the same land on "
                   "every machine. After an interruption, the same command carries on where it was.",
        .examples = {"loam generate island.loam --seed 7", "loam generate range.loam --size 4096x2048 --height 900",
                     "loam generate planet.loam --endless",
                     "loam generate island.loam --add --name islet --size 256 --position 1500,0,0",
                     "loam generate warren.loam --kind voxel --shape caves --size 512x128x512"},
        .groups = {is_voxel ? (cli_group){"Volume", loam_voxel_fields(), &job->voxels}
                            : (cli_group){"Land", loam_generate_fields(), &job->desc},
                   {NULL, &own_table, job},
                   new_terrain_world_flags(&job->terrain),
                   new_terrain_property_flags(&job->terrain)},
    };
    check_kind(job, is_voxel, count, words);
    job->arguments = cli_parse(&command, count, words);
    job->terrain.path = job->arguments.operands[0];
    job->desc.properties = job->voxels.properties = &job->terrain.properties;
}

static int describe_world(const generation *job)
{
    loam_world *world = cli_open_world(&job->arguments);
    loam_terrain made;
    const bool is_open = loam_terrain_list(world, &made, 1) == 1;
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
    if (job.density[0] && cli_given(&job.arguments, "shape")) {
        return cli_wrong_usage("give --shape or --density, not both");
    }
    const int sizes = cli_given(&job.arguments, "size") + cli_given(&job.arguments, "chunks") + job.voxels.endless;
    if (job.kind == LOAM_KIND_VOXEL && sizes > 1) {
        return cli_wrong_usage("give only one of --size, --chunks and --endless");
    }
    if (job.terrain.flags.add || job.kind == LOAM_KIND_VOXEL) {
        char *json = job.density[0] ? read_text_file(job.density) : NULL;
        job.voxels.density_json = json;
        const int status = json || !job.density[0] ? save_new_terrain(&job.arguments, &job.terrain) : CLI_FAILURE;
        free(json);
        return status;
    }
    cli_cancel_on_interrupt();
    return generate_folder(&job, NULL);
}
