#include "new_terrain.h"

#include "describe.h"

#include <string.h>

cli_group new_terrain_world_flags(new_terrain *terrain)
{
    static const loam_field fields[] = {
        {CLI_BOOL(new_terrain_flags, add), .help = "Add the terrain to a world that exists; give it a --name"},
        {CLI_BOOL(new_terrain_flags, force), .help = "Replace a world that exists"},
    };
    static const loam_fields table = CLI_TABLE(new_terrain_flags, fields);
    cli_reset(&table, &terrain->flags);
    return (cli_group){"World", &table, &terrain->flags};
}

// Only the plain properties are flags. The nested ones are many, and `loam set` reaches them.
cli_group new_terrain_property_flags(new_terrain *terrain)
{
    static const char *const names[] = {"name", "group", "position", "rotation"};
    static loam_field fields[CLI_COUNT(names)];
    static const loam_fields table = CLI_TABLE(loam_properties, fields);
    for (int32_t i = 0; i < CLI_COUNT(names); i++) {
        fields[i] = *loam_fields_find(loam_properties_fields(), names[i]);
    }
    terrain->properties = loam_properties_defaults();
    snprintf(terrain->properties.name, sizeof terrain->properties.name, "terrain");
    return (cli_group){NULL, &table, &terrain->properties};
}

// Saving makes its own check that no other files are lost. This one only spares the user the wait for a refusal.
static int check_destination(const new_terrain *terrain)
{
    const char *path = terrain->path;
    if (loam_world_exists(path, NULL)) {
        return terrain->flags.add || terrain->flags.force
                   ? CLI_SUCCESS
                   : cli_failure("%s exists; --add puts one more terrain in it, and --force replaces it", path);
    }
    uint64_t size = 0;
    if (loam_system_files().measure(NULL, path, &size, NULL)) {
        return cli_failure("%s is a file, and a world is a folder; choose another name", path);
    }
    return CLI_SUCCESS;
}

static int choose_name(const cli_arguments *arguments, const loam_world *world, new_terrain *terrain)
{
    char *name = terrain->properties.name;
    const bool given = cli_given(arguments, "name") || arguments->common.terrain[0];
    if (given && !cli_given(arguments, "name")) {
        memcpy(name, arguments->common.terrain, LOAM_NAME_SIZE);
    }
    if (given && loam_terrain_find(world, name).id != 0) {
        return cli_failure("%s already has a terrain named '%s'; give another --name", terrain->path, name);
    }
    for (int number = 2; loam_terrain_find(world, name).id != 0; number++) {
        snprintf(name, LOAM_NAME_SIZE, "terrain%d", number);
    }
    return CLI_SUCCESS;
}

int prepare_new_terrain(const cli_arguments *arguments, const loam_world *world, new_terrain *terrain)
{
    if (terrain->flags.add && terrain->flags.force) {
        return cli_wrong_usage("--add keeps the world and --force replaces it; give one of them");
    }
    const int status = check_destination(terrain);
    return status == CLI_SUCCESS ? choose_name(arguments, world, terrain) : status;
}

int save_new_terrain(const cli_arguments *arguments, new_terrain *terrain)
{
    cli_cancel_on_interrupt();
    const loam_world_desc desc = cli_world_desc(arguments);
    loam_error error;
    const bool is_opened = terrain->flags.add && loam_world_exists(terrain->path, NULL);
    loam_world *world = is_opened ? loam_world_open(terrain->path, &desc, &error) : loam_world_create(&desc, &error);
    if (!world) {
        return cli_fail(&error);
    }
    // Another program may save there while the terrain is made, or may have done so just now.
    int status = is_opened || loam_world_watch(world, terrain->path, &error) ? CLI_SUCCESS : cli_fail(&error);
    if (status == CLI_SUCCESS && terrain->flags.add && !is_opened && loam_world_exists(terrain->path, NULL)) {
        status = cli_failure("another program has just made %s; try again", terrain->path);
    }
    status = status == CLI_SUCCESS ? prepare_new_terrain(arguments, world, terrain) : status;
    if (status == CLI_SUCCESS) {
        const loam_terrain made = terrain->make(world, terrain->recipe, &error);
        if (made.id == 0) {
            status = cli_fail(&error);
        } else if (!loam_world_save(world, terrain->path, &error)) {
            status = cli_failure("%s", error.message);
        } else {
            print_summary(world, made, terrain->path);
        }
    }
    loam_world_destroy(world);
    return status;
}
