// `loam info`: describes a world's terrains, as text or as JSON.
#include "commands.h"
#include "describe.h"

#include <stdlib.h>

typedef struct info_flags {
    bool json;
} info_flags;

static void print_terrains(const loam_world *world, const loam_terrain *terrains, int32_t count, bool json)
{
    if (json) {
        printf("{\"format\": %d, \"terrains\": [\n", LOAM_FORMAT_VERSION);
        for (int32_t i = 0; i < count; i++) {
            print_terrain_json(world, terrains[i]);
            printf("%s\n", i + 1 < count ? "," : "");
        }
        printf("]}\n");
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        printf("%s", i ? "\n" : "");
        print_terrain(world, terrains[i]);
    }
    if (count == 0) {
        printf("no terrains\n");
    }
}

int command_info(int count, char **words)
{
    static const loam_field fields[] = {{CLI_BOOL(info_flags, json), .help = "Print JSON"}};
    static const loam_fields table = CLI_TABLE(info_flags, fields);
    info_flags flags = {0};
    const cli_command command = {
        .name = "info",
        .operands = {"WORLD"},
        .summary = "Describes a world's terrains without reading their ground. Equal ground has an equal hash.",
        .examples = {"loam info island.loam", "loam info island.loam --json | jq .terrains[0].bounds"},
        .groups = {{"Output", &table, &flags}},
    };
    const cli_arguments arguments = cli_parse(&command, count, words);
    loam_world *world = cli_open_world(&arguments);
    loam_terrain chosen;
    const int status = world ? cli_choose_terrain_or_world(&arguments, world, &chosen) : CLI_FAILURE;
    if (status == CLI_SUCCESS && chosen.id != LOAM_WHOLE_WORLD.id) {
        print_terrains(world, &chosen, 1, flags.json);
    } else if (status == CLI_SUCCESS) {
        int32_t terrain_count = 0;
        loam_terrain *terrains = cli_list_terrains(world, &terrain_count);
        print_terrains(world, terrains, terrain_count, flags.json);
        free(terrains);
    }
    loam_world_destroy(world);
    return status;
}
