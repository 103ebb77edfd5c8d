#include "commands.h"
#include "new_terrain.h"

#include <loam/formats.h>

typedef struct import_recipe {
    const char *path;
    loam_import_desc desc;
} import_recipe;

static loam_terrain make_terrain(loam_world *world, const void *context, loam_error *error)
{
    const import_recipe *recipe = context;
    return loam_import(world, recipe->path, &recipe->desc, error);
}

int command_import(int count, char **words)
{
    import_recipe recipe = {.desc = loam_import_defaults()};
    new_terrain terrain = {.make = make_terrain, .recipe = &recipe};
    const cli_command command = {
        .name = "import",
        .operands = {"FILE", "WORLD"},
        .summary = "Makes a terrain from a heightmap, keeping every sample, and saves it as the folder WORLD. FILE is "
                   "a PNG, GeoTIFF, EXR, .raw, .r16, .r32, SRTM .hgt or ESRI .asc, or one of a set of tiles named like "
                   "NAME_x0_y0.png. Its top row becomes the lowest z.",
        .examples = {"loam import alps.tif alps.loam --nodata fill",
                     "loam import hills.png hills.loam --size 2000 --range -20,480",
                     "loam import tile.png fuji.loam --encoding terrain-rgb --cell 38.2",
                     "loam import level.r16 level.loam --samples 505x379 --byte-order big --flip"},
        .groups = {{"File", loam_import_fields(), &recipe.desc},
                   new_terrain_world_flags(&terrain),
                   new_terrain_property_flags(&terrain)},
    };
    const cli_arguments arguments = cli_parse(&command, count, words);
    recipe.path = arguments.operands[0];
    recipe.desc.properties = &terrain.properties;
    terrain.path = arguments.operands[1];
    return save_new_terrain(&arguments, &terrain);
}
