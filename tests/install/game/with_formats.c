#include "land.h"

#include <loam/formats.h>

int main(void)
{
    loam_terrain land;
    loam_world *world = make_land(&land);
    // One file for each library that it depends on.
    require(loam_export(world, land, "land.png", NULL, NULL, &error));
    require(loam_export(world, land, "land.exr", NULL, NULL, &error));
    require(loam_export(world, land, "land.tif", NULL, NULL, &error));
    const loam_terrain imported = loam_import(world, "land.tif", NULL, &error);
    require(imported.id);
    return report(world, imported);
}
