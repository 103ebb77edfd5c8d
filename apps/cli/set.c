// `loam set`: changes a terrain's properties from KEY=VALUE operands.
#include "commands.h"

#include <string.h>

typedef struct key_search {
    const char *word;
    char found[CLI_KEY_SIZE];
} key_search;

// People leave out the first part of a dotted key, or give the wrong one.
static void match_last_part(void *context, const char *key, const loam_field *field)
{
    key_search *search = context;
    if (loam_fields_find(&(loam_fields){.fields = field, .count = 1}, search->word) && !search->found[0]) {
        snprintf(search->found, sizeof search->found, "%s", key);
    }
}

static bool is_colour(const loam_field *field)
{
    return field->type == LOAM_FIELD_NUMBER && field->count == 3 &&
           (strstr(field->name, "colour") || strcmp(field->name, "tint") == 0);
}

static int set_property(loam_properties *properties, const char *assignment)
{
    const loam_fields *table = loam_properties_fields();
    const char *value = strchr(assignment, '=');
    if (!value) {
        return cli_wrong_usage("'%s' is not KEY=VALUE; 'loam info' shows the keys", assignment);
    }
    char key[CLI_KEY_SIZE];
    snprintf(key, sizeof key, "%.*s", (int)(value++ - assignment), assignment);
    const loam_field *field = loam_fields_find(table, key);
    key_search search = {.word = strchr(key, '.') ? strrchr(key, '.') + 1 : key};
    cli_visit_fields(table, match_last_part, &search);
    if (!field && search.found[0]) {
        return cli_wrong_usage("'%s' is unknown; did you mean '%s'?", key, search.found);
    }
    char channels[CLI_KEY_SIZE];
    loam_colour colour;
    if (field && is_colour(field) && loam_colour_parse(value, &colour, NULL)) {
        snprintf(channels, sizeof channels, "%.4f,%.4f,%.4f", colour.red, colour.green, colour.blue);
        value = channels;
    }
    loam_error error;
    return loam_fields_set(table, properties, key, value, &error) ? CLI_SUCCESS : cli_fail(&error);
}

static int set_and_save(const cli_arguments *arguments, loam_world *world)
{
    loam_terrain terrain;
    int status = cli_choose_terrain(arguments, world, &terrain);
    loam_properties before = loam_properties_defaults();
    loam_terrain_get_properties(world, terrain, &before, NULL);
    loam_properties properties = before;
    for (int i = 1; i < arguments->operand_count && status == CLI_SUCCESS; i++) {
        status = set_property(&properties, arguments->operands[i]);
    }
    if (status != CLI_SUCCESS) {
        return status;
    }
    if (strcmp(properties.name, before.name) != 0 && loam_terrain_find(world, properties.name).id != 0) {
        return cli_failure("%s already has a terrain named '%s'", arguments->operands[0], properties.name);
    }
    loam_error error;
    return loam_terrain_set_properties(world, terrain, &properties, &error) &&
                   loam_world_save(world, arguments->operands[0], &error)
               ? CLI_SUCCESS
               : cli_fail(&error);
}

int command_set(int count, char **words)
{
    loam_properties defaults = loam_properties_defaults();
    const cli_command command = {
        .name = "set",
        .operands = {"WORLD", "KEY=VALUE..."},
        .summary = "Changes a terrain's properties, all or none, and saves the world. Its ground is not touched. "
                   "A colour is three numbers from 0 to 1, or as CSS writes it. "
                   "Layers up to layer31 have the keys of layer8, and rules up to rule31 those of rule4.",
        .examples = {"loam set island.loam name=isle position=0,-5,0 rotation=0,30,0",
                     "loam set island.loam look.snow_height=180 light.sun_height=12 water.deep_colour=navy"},
        .keys = {"Keys", loam_properties_fields(), &defaults},
    };
    const cli_arguments arguments = cli_parse(&command, count, words);
    loam_world *world = cli_open_world(&arguments);
    const int status = world ? set_and_save(&arguments, world) : CLI_FAILURE;
    loam_world_destroy(world);
    return status;
}
