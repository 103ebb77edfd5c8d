#include "commands.h"
#include "new_terrain.h"

typedef struct kind_flags {
    loam_kind kind;
} kind_flags;

static loam_terrain make_terrain(loam_world *world, const void *desc, loam_error *error)
{
    return loam_generate(world, desc, error);
}

int command_generate(int count, char **words)
{
    static const char *const kinds[] = {"heightfield", NULL};
    static const loam_field kind_fields[] = {{CLI_CHOICE(kind_flags, kind, kinds), .help = "The kind of terrain"}};
    static const loam_fields kind_table = CLI_TABLE(kind_flags, kind_fields);
    kind_flags kind = {LOAM_KIND_HEIGHTFIELD};
    loam_generate_desc desc = loam_generate_defaults();
    new_terrain terrain = {.make = make_terrain, .recipe = &desc};
    const cli_command command = {
        .name = "generate",
        .operands = {"WORLD"},
        .summary = "Makes land from a seed, and saves it as the folder WORLD. The same flags give the same land on "
                   "every machine.",
        .examples = {"loam generate island.loam --seed 7", "loam generate range.loam --size 4096x2048 --height 900",
                     "loam generate planet.loam --endless",
                     "loam generate island.loam --add --name islet --size 256 --position 1500,0,0"},
        .groups = {{"Land", loam_generate_fields(), &desc},
                   {NULL, &kind_table, &kind},
                   new_terrain_world_flags(&terrain),
                   new_terrain_property_flags(&terrain)},
    };
    const cli_arguments arguments = cli_parse(&command, count, words);
    terrain.path = arguments.operands[0];
    desc.properties = &terrain.properties;
    return save_new_terrain(&arguments, &terrain);
}
