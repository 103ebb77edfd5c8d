#include "land.h"

#include <loam/render.h>

int main(void)
{
    loam_terrain land;
    loam_world *world = make_land(&land);
    loam_camera camera = loam_camera_defaults();
    require(loam_camera_frame(&camera, world, land, 1, &error));
    // A picture would take seconds without a GPU. This links all of the renderer, which refuses to start with no GL.
    const loam_renderer_desc desc = loam_renderer_defaults();
    require(!loam_renderer_create(world, &desc, &error) && error.code == LOAM_ERROR_ARGUMENT);
    return report(world, land);
}
