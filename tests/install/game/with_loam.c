#include "land.h"

int main(void)
{
    loam_terrain land;
    loam_world *world = make_land(&land);
    require(loam_world_save(world, "saved.tar", &error));
    loam_world_destroy(world);
    world = loam_world_open("saved.tar", NULL, &error);
    require(world);
    remove("saved.tar");
    return report(world, land);
}
