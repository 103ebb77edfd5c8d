// Opens the world that a command names, and chooses its terrain.
#include "cli.h"

#include <stdlib.h>
#include <string.h>

void *cli_allocate(size_t count, size_t item_size)
{
    void *block = calloc(count ? count : 1, item_size);
    if (!block) {
        exit(cli_failure("out of memory"));
    }
    return block;
}

loam_world *cli_open_world(const cli_arguments *arguments)
{
    return cli_open_world_at(arguments, arguments->operands[0]);
}

loam_world *cli_open_world_at(const cli_arguments *arguments, const char *path)
{
    const loam_world_desc desc = cli_world_desc(arguments);
    loam_error error;
    loam_world *world = loam_world_open(path, &desc, &error);
    if (!world) {
        cli_fail(&error);
    }
    return world;
}

loam_terrain *cli_list_terrains(const loam_world *world, int32_t *count)
{
    *count = loam_terrain_list(world, NULL, 0);
    loam_terrain *terrains = cli_allocate((size_t)*count, sizeof *terrains);
    loam_terrain_list(world, terrains, *count);
    return terrains;
}

typedef struct label {
    char name[LOAM_NAME_SIZE];
    char id[16];
} label;

static int choose_among(const char *wanted, const label *labels, int32_t count, int32_t *chosen)
{
    int32_t matches = 0;
    for (int32_t i = 0; i < count; i++) {
        if (wanted[0] == '\0' || strcmp(labels[i].name, wanted) == 0) {
            *chosen = i;
            matches++;
        }
    }
    for (int32_t i = 0; i < count && matches == 0; i++) {
        if (strcmp(labels[i].id, wanted) == 0) {
            *chosen = i;
            matches++;
        }
    }
    if (matches == 1) {
        return CLI_SUCCESS;
    }
    if (matches > 1 && wanted[0]) {
        return cli_wrong_usage("%d terrains are named '%s'; give --terrain the id that 'loam info' shows", matches,
                               wanted);
    }
    const char **names = cli_allocate((size_t)count + 1, sizeof *names);
    for (int32_t i = 0; i < count; i++) {
        names[i] = labels[i].name[0] ? labels[i].name : labels[i].id;
    }
    const int status = wanted[0] ? cli_unknown_name("terrain", wanted, names)
                                 : cli_wrong_usage("this world has %d terrains; choose one with --terrain, such as "
                                                   "'%s' or '%s'",
                                                   count, names[0], names[count - 1]);
    free(names);
    return status;
}

int cli_choose_terrain(const cli_arguments *arguments, const loam_world *world, loam_terrain *terrain)
{
    int32_t count = 0;
    loam_terrain *terrains = cli_list_terrains(world, &count);
    label *labels = cli_allocate((size_t)count, sizeof *labels);
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        // A heightfield's caves are chosen only by name.
        loam_terrain_info info = loam_terrain_info_defaults();
        loam_terrain_get_info(world, terrains[i], &info, NULL);
        terrains[kept] = terrains[i];
        kept += !info.parent.id || arguments->common.terrain[0];
    }
    count = kept;
    for (int32_t i = 0; i < count; i++) {
        loam_properties properties = loam_properties_defaults();
        loam_terrain_get_properties(world, terrains[i], &properties, NULL);
        memcpy(labels[i].name, properties.name, sizeof labels[i].name);
        snprintf(labels[i].id, sizeof labels[i].id, "%u", terrains[i].id);
    }
    int32_t chosen = 0;
    const int status = count == 0 ? cli_failure("this world has no terrain")
                                  : choose_among(arguments->common.terrain, labels, count, &chosen);
    *terrain = terrains[chosen];
    free(labels);
    free(terrains);
    return status;
}

int cli_choose_terrain_or_world(const cli_arguments *arguments, const loam_world *world, loam_terrain *terrain)
{
    *terrain = LOAM_WHOLE_WORLD;
    return arguments->common.terrain[0] ? cli_choose_terrain(arguments, world, terrain) : CLI_SUCCESS;
}
