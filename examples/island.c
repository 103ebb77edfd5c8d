// An island with a wide beach all round, and a place on it where a boat can land.
#include "require.h"

#include <loam/loam.h>

#include <math.h>

#define SIDE 1024.0

// Flattens the first few metres above the sea, and leaves the sea bed and the high ground much as they are.
static double widen_beach(void *context, double y, double x, double z)
{
    (void)context, (void)x, (void)z;
    return y > 0 ? y * (y + 2) / (y + 5) : y;
}

typedef struct beach {
    loam_vec3 shore;
    double width;
} beach;

// Walks in from the open sea along a bearing, finds the shore, and measures the width of the sand.
static beach land_from(const loam_world *world, loam_terrain island, double bearing)
{
    const loam_vec2 out = {sin(bearing), -cos(bearing)};
    double distance = SIDE / 2;
    while (loam_water_depth_at(world, island, distance * out.x, distance * out.z) > 0) {
        distance -= 1;
    }
    beach found = {loam_drop(world, island, distance * out.x, distance * out.z, 0), 0};
    while (loam_layer_at(world, island, distance * out.x, distance * out.z) == LOAM_LAYER_SAND) {
        distance -= 1;
        found.width += 1;
    }
    return found;
}

int main(void)
{
    loam_properties properties = loam_properties_defaults();
    properties.look.sand_height = 1.5;
    properties.water.foam = 0.3;

    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = LOAM_SHAPE_ISLAND;
    desc.seed = 7;
    desc.size = (loam_vec2){SIDE, SIDE};
    desc.height = SIDE / 10;
    desc.after.after = widen_beach;
    desc.properties = &properties;

    loam_world *world = loam_world_create(NULL, &error);
    const loam_terrain island = loam_generate(world, &desc, &error);
    check(island.id != 0);

    beach widest = {0};
    for (int degrees = 0; degrees < 360; degrees += 15) {
        const beach found = land_from(world, island, degrees * acos(-1) / 180);
        require(found.width >= 10, "part of the coast has no beach");
        widest = found.width > widest.width ? found : widest;
    }
    printf("Land at (%.0f, %.0f), where the beach is %.0f m wide.\n", widest.shore.x, widest.shore.z, widest.width);

    check(loam_world_save(world, "beach.loam", &error));
    loam_world_destroy(world);
    return 0;
}
