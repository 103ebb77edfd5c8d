// Times generating a whole eroded world, against bare noise on the same grid, and on two threads against one.
#include "bench.h"

#include <stb/stb_perlin.h>
#include <stdlib.h>

enum {
    SIDE = 4096
};

typedef struct world_work {
    loam_shape shape;
    int32_t threads;
    double side;
    uint64_t hash;
} world_work;

static void make_world(void *context)
{
    world_work *work = context;
    loam_world *world = bench_world(work->threads);
    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = work->shape;
    desc.size = (loam_vec2){work->side, work->side};
    loam_error error = {0};
    loam_terrain_info info = loam_terrain_info_defaults();
    const loam_terrain land = loam_generate(world, &desc, &error);
    bench_require(land.id && loam_terrain_get_info(world, land, &info, &error), error.message);
    bench_require(info.high > 0.7 * desc.height, "the generated land has no peaks");
    work->hash = info.hash;
    loam_world_destroy(world);
}

static void make_noise(void *context)
{
    float *heights = context;
    for (int32_t z = 0; z <= SIDE; z++) {
        for (int32_t x = 0; x <= SIDE; x++) {
            *heights++ = stb_perlin_fbm_noise3((float)x / 800, 0.5f, (float)z / 800, 2, 0.5f, 8);
        }
    }
}

void bench_generate(bench_report *report)
{
    world_work island = {LOAM_SHAPE_ISLAND, 1, SIDE, 0}, mountains = {LOAM_SHAPE_MOUNTAINS, 1, SIDE, 0};
    world_work shared = {LOAM_SHAPE_ISLAND, 2, SIDE, 0}, larger = {LOAM_SHAPE_MOUNTAINS, 1, 2 * SIDE, 0};
    float *heights = bench_allocate((SIDE + 1) * (SIDE + 1), sizeof(float));
    const contender contenders[] = {{"island", make_world, &island},
                                    {"mountains", make_world, &mountains},
                                    {"two threads", make_world, &shared},
                                    {"stb_perlin", make_noise, heights},
                                    {"larger", make_world, &larger}};
    double seconds[5];
    bench_race(contenders, 5, 3, seconds);
    free(heights);
    bench_require(island.hash == shared.hash, "two threads made other land than one");
    const char *peer = "stb_perlin, 8 octaves";
    bench_add(report, (bench_row){"Whole world, 4097 x 4097", "s", seconds[0], seconds[3], peer, 1});
    bench_add(report, (bench_row){"Whole world of mountains", "s", seconds[1], seconds[3], peer, 1});
    bench_add(report, (bench_row){"Whole world, two threads", "s", seconds[2], seconds[0], "one thread", 1.6});
    bench_add(report, (bench_row){"Mountains, 8193 x 8193", "s", seconds[4], 4 * seconds[1], "4 x 4097 x 4097", 0});
}
