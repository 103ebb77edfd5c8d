// The land that each of these programs makes and measures, and that `loam generate` makes for them to be compared with.
#pragma once

#include <loam/loam.h>

#include <stdio.h>
#include <stdlib.h>

static loam_error error;

static void require(bool done)
{
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static loam_world *make_land(loam_terrain *land)
{
    loam_world *world = loam_world_create(NULL, &error);
    require(world);
    loam_generate_desc desc = loam_generate_defaults();
    desc.seed = 7;
    desc.size = (loam_vec2){64, 64};
    *land = loam_generate(world, &desc, &error);
    require(land->id);
    return world;
}

static int report(loam_world *world, loam_terrain land)
{
    printf("loam %s %.6f\n", loam_version(), loam_height_at(world, land, 3, -5));
    loam_world_destroy(world);
    return 0;
}
