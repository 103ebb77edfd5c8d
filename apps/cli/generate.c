#include "generate.h"

#include "commands.h"
#include "describe.h"
#include "text_file.h"

#include <stdlib.h>
#include <string.h>

static loam_terrain make_heightfield(loam_world *world, const void *recipe, loam_error *error)
{
    const generation *job = recipe;
    return loam_generate(world, &job->desc, error);
}

static loam_terrain make_voxels(loam_world *world, const void *recipe, loam_error *error)
{
    const generation *job = recipe;
    const loam_terrain made = loam_voxel_create(world, &job->voxels, error);
    // Name the user's file in place of "density". A fault in a file is a failure, and not wrong usage.
    if (made.id == 0 && cli_starts_with(error->message, "density: ")) {
        const loam_error cause = *error;
        error->code = LOAM_ERROR_DAMAGED;
        snprintf(error->message, sizeof error->message, "%.160s%.340s", text_file_name(job->density),
                 cause.message + strlen("density"));
    }
    return made;
}

/// How `loam generate` makes one kind of terrain.
typedef struct kind_generator {
    const char *title; ///< Of its flags, in the help.
    const loam_fields *(*fields)(void);
    size_t settings; ///< The offset in `generation` of the struct that those fields describe.
    loam_terrain (*make)(loam_world *world, const void *recipe, loam_error *error);
    bool takes_density;
    bool is_made_on_demand;
    const char *advice; ///< Ends the message "--FLAG is for ..." when one of its flags is given for another kind.
} kind_generator;

static const kind_generator generators[] = {
    [LOAM_KIND_HEIGHTFIELD] = {"Land", loam_generate_fields, offsetof(generation, desc), make_heightfield,
                               .advice = "a heightfield; 'loam generate --kind voxel --help' has the flags of voxels"},
    [LOAM_KIND_VOXEL] = {"Volume", loam_voxel_fields, offsetof(generation, voxels), make_voxels, .takes_density = true,
                         .is_made_on_demand = true, .advice = "voxel terrain; add --kind voxel"},
};

// The kind decides which flags there are, so --kind is parsed before the others. A wrong value is reported later.
static void find_kind(generation *job, const loam_fields *own_table, int count, char **words)
{
    for (int i = 0; i < count; i++) {
        if (cli_starts_with(words[i], "--kind=")) {
            loam_fields_set(own_table, job, "kind", words[i] + strlen("--kind="), NULL);
        } else if (strcmp(words[i], "--kind") == 0 && i + 1 < count) {
            loam_fields_set(own_table, job, "kind", words[i + 1], NULL);
        }
    }
}

static bool takes_flag(const generation *job, const kind_generator *generator, const char *key, const char *value)
{
    generation scratch = *job;
    const loam_fields *table = generator->fields();
    if (!loam_fields_find(table, key)) {
        return generator->takes_density && strcmp(key, "density") == 0;
    }
    // Only these two take values of a different form for each kind.
    return (strcmp(key, "shape") != 0 && strcmp(key, "size") != 0) ||
           loam_fields_set(table, (char *)&scratch + generator->settings, key, value, NULL);
}

// Ends the program at a flag that is only for another kind of terrain.
static void check_kind(const generation *job, int count, char **words)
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
        for (const kind_generator *other = generators; other < generators + CLI_COUNT(generators); other++) {
            if (!takes_flag(job, &generators[job->kind], key, value) && takes_flag(job, other, key, value)) {
                const bool shows_value = strcmp(key, "shape") == 0 || strcmp(key, "size") == 0;
                exit(cli_wrong_usage("--%s%s%s is for %s", key, shows_value ? " " : "", shows_value ? value : "",
                                     other->advice));
            }
        }
    }
}

void parse_generation(int count, char **words, generation *job)
{
    static const loam_field own_fields[] = {
        {CLI_CHOICE(generation, kind, kind_names), .help = "What to make, each with flags and --help of its own"},
        {CLI_TEXT(generation, density), .help = "A JSON description of the solid, in place of --shape"},
    };
    static loam_fields own_table = CLI_TABLE(generation, own_fields);
    *job = (generation){.desc = loam_generate_defaults(), .voxels = loam_voxel_defaults()};
    find_kind(job, &own_table, count, words);
    const kind_generator *generator = &generators[job->kind];
    own_table.count = 1 + generator->takes_density;
    job->is_made_on_demand = generator->is_made_on_demand;
    job->terrain = (new_terrain){.make = generator->make, .recipe = job};
    const cli_command command = {
        .name = "generate",
        .operands = {"WORLD"},
        .summary = "Makes land from a seed, and saves it as the folder WORLD. The same flags give the same land on "
                   "every machine. After an interruption, the same command carries on where it was.",
        .examples = {"loam generate island.loam --seed 7", "loam generate range.loam --size 4096x2048 --height 900",
                     "loam generate planet.loam --endless",
                     "loam generate island.loam --add --name islet --size 256 --position 1500,0,0",
                     "loam generate warren.loam --kind voxel --shape caves --size 512x128x512"},
        .groups = {{generator->title, generator->fields(), (char *)job + generator->settings},
                   {NULL, &own_table, job},
                   new_terrain_world_flags(&job->terrain),
                   new_terrain_property_flags(&job->terrain)},
    };
    check_kind(job, count, words);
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
    if (sizes > 1) {
        return cli_wrong_usage("give only one of --size, --chunks and --endless");
    }
    if (job.terrain.flags.add || job.is_made_on_demand) {
        char *json = job.density[0] ? read_text_file(job.density) : NULL;
        job.voxels.density_json = json;
        const int status = json || !job.density[0] ? save_new_terrain(&job.arguments, &job.terrain) : CLI_FAILURE;
        free(json);
        return status;
    }
    cli_cancel_on_interrupt();
    return generate_folder(&job, NULL);
}
