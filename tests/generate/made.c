#include "made.h"

loam_generate_desc land_of(loam_shape shape, double side)
{
    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = shape;
    desc.size = (loam_vec2){side, side};
    desc.height = fmin(220, side / 10);
    return desc;
}

float *read_floats(const loam_world *world, loam_terrain terrain, loam_channel channel, loam_window window)
{
    float *samples = malloc((size_t)window.width * (size_t)window.depth * sizeof(float));
    loam_error error = {0};
    require(samples);
    assert_done(loam_read_samples(world, terrain, channel, 0, window, samples, &error), &error);
    return samples;
}

made_land make_land(const loam_generate_desc *desc)
{
    made_land land = {.world = world_with_budget(0)};
    loam_error error = {0};
    land.terrain = loam_generate(land.world, desc, &error);
    assert_done(land.terrain.id, &error);
    land.info = info_of(land.world, land.terrain);
    land.window = desc->endless ? (loam_window){-128, -128, 257, 257}
                                : (loam_window){0, 0, land.info.samples.x, land.info.samples.z};
    land.heights = read_floats(land.world, land.terrain, LOAM_CHANNEL_HEIGHT, land.window);
    return land;
}

void free_land(made_land *land)
{
    free(land->heights);
    loam_world_destroy(land->world);
}
