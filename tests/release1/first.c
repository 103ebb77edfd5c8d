// Makes an island, asks for a height, and saves the world.
#include <loam/loam.h>

#include <stdio.h>

int main(void)
{
    loam_error error;
    loam_world *world = loam_world_create(NULL, &error);

    loam_generate_desc desc = loam_generate_defaults();
    desc.seed = 7;
    loam_terrain land = loam_generate(world, &desc, &error);

    bool done = land.id != 0 && loam_world_save(world, "island.loam", &error);
    if (done) {
        printf("The ground at (10, -25) is %.2f m high.\n", loam_height_at(world, land, 10.0, -25.0));
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    loam_world_destroy(world);
    return done ? 0 : 1;
}
