// `loam import`: makes a terrain from a heightmap, or replaces the heights or paint of an existing terrain.
#include "commands.h"
#include "describe.h"
#include "new_terrain.h"

#include <loam/formats.h>

typedef struct import_flags {
    bool replace;
    char splat[128];
} import_flags;

typedef struct import_recipe {
    const char *path;
    import_flags flags;
    loam_import_desc desc;
} import_recipe;

static loam_terrain make_terrain(loam_world *world, const void *context, loam_error *error)
{
    const import_recipe *recipe = context;
    return loam_import(world, recipe->path, &recipe->desc, error);
}

static int check_flags(const cli_arguments *arguments, const import_recipe *recipe)
{
    static const char *const for_new_terrains[] = {"add",      "force", "name", "group",  "position",
                                                   "rotation", "cell",  "size", "corner", "wrap"};
    for (int32_t i = 0; i < CLI_COUNT(for_new_terrains); i++) {
        if (cli_given(arguments, for_new_terrains[i])) {
            return cli_wrong_usage("--%s is for a new terrain, and %s changes one that exists, which --terrain names",
                                   for_new_terrains[i], recipe->flags.replace ? "--replace" : "--splat");
        }
    }
    return recipe->flags.replace && cli_given(arguments, "splat")
               ? cli_wrong_usage("give --replace or --splat, not both")
               : CLI_SUCCESS;
}

static int import_into_terrain(const cli_arguments *arguments, const import_recipe *recipe)
{
    const char *path = arguments->operands[1];
    loam_world *world = cli_open_world_at(arguments, path);
    loam_terrain terrain;
    int status = world ? cli_choose_terrain(arguments, world, &terrain) : CLI_FAILURE;
    if (status == CLI_SUCCESS) {
        cli_cancel_on_interrupt();
        loam_history_set_recording(world, false);
        loam_error error;
        const bool changed =
            recipe->flags.replace
                ? loam_import_heights(world, terrain, recipe->path, &recipe->desc, &error)
                : loam_import_paint(world, terrain, recipe->path, recipe->flags.splat, &recipe->desc, &error);
        if (changed && loam_world_save(world, path, &error)) {
            print_summary(world, terrain, path);
        } else {
            status = cli_fail(&error);
        }
    }
    loam_world_destroy(world);
    return status;
}

int command_import(int count, char **words)
{
    static const loam_field fields[] = {
        {CLI_BOOL(import_flags, replace),
         .help = "Take new heights, and keep paint, holes, water, regions and settings"},
        {CLI_TEXT(import_flags, splat),
         .help = "Take FILE as paint, with these layers in its channels, such as grass,none,rock"},
    };
    static const loam_fields table = CLI_TABLE(import_flags, fields);
    import_recipe recipe = {.desc = loam_import_defaults()};
    new_terrain terrain = {.make = make_terrain, .recipe = &recipe};
    const cli_command command = {
        .name = "import",
        .operands = {"FILE", "WORLD"},
        .summary =
            "Makes a terrain from a heightmap, keeping every sample, and saves it as the folder WORLD. FILE is "
            "a PNG, GeoTIFF, EXR, .raw, .r8, .r16, .r32, SRTM .hgt, ESRI .asc or .json terrain document, or one of a "
            "set of tiles named like "
            "NAME_x0_y0.png. Its top row becomes the lowest z.",
        .examples = {"loam import alps.tif alps.loam --nodata fill",
                     "loam import hills.png hills.loam --size 2000 --range -20,480",
                     "loam import tile.png fuji.loam --encoding terrain-rgb --cell 38.2",
                     "loam import level.r16 level.loam --samples 505x379 --byte-order big --flip",
                     "loam import retouched.exr level.loam --replace",
                     "loam import splat.png level.loam --splat grass,dirt,rock,sand"},
        .groups = {{"File", loam_import_fields(), &recipe.desc},
                   {"For a terrain that exists", &table, &recipe.flags},
                   new_terrain_world_flags(&terrain),
                   new_terrain_property_flags(&terrain)},
    };
    const cli_arguments arguments = cli_parse(&command, count, words);
    recipe.path = arguments.operands[0];
    if (recipe.flags.replace || cli_given(&arguments, "splat")) {
        const int status = check_flags(&arguments, &recipe);
        return status == CLI_SUCCESS ? import_into_terrain(&arguments, &recipe) : status;
    }
    recipe.desc.properties = &terrain.properties;
    terrain.path = arguments.operands[1];
    return save_new_terrain(&arguments, &terrain);
}
