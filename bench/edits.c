// Times one dab of a brush of 32 m radius, with its undo record and the update of the min/max tree, at random places
// on a small and a large terrain.
#include "bench.h"

#include <stb/stb_perlin.h>

enum {
    DABS = 1000,
    EVALUATIONS = 8000
};

typedef struct sculptor {
    loam_world *world;
    loam_terrain terrain;
    double reach;
    uint64_t seed;
} sculptor;

static double rolling(void *context, double x, double z)
{
    (void)context;
    return 30 * stb_perlin_noise3((float)x / 100, 0, (float)z / 100, 0, 0, 0);
}

static sculptor make_sculptor(int32_t side)
{
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = (loam_extent){side, side};
    desc.function = rolling;
    sculptor work = {.world = bench_world(1), .reach = side / 2.0 - 33};
    work.terrain = loam_heightfield_create(work.world, &desc, NULL);
    return work;
}

static void dab(void *context)
{
    sculptor *work = context;
    for (int i = 0; i < DABS; i++) {
        const double x = bench_random(&work->seed, -work->reach, work->reach);
        const loam_target brush = loam_brush(x, bench_random(&work->seed, -work->reach, work->reach), 32);
        bench_require(loam_apply_raise(work->world, work->terrain, brush, NULL, NULL), "a dab failed");
    }
}

static void evaluate(void *context)
{
    float sum = 0;
    for (int i = 0; i < DABS * EVALUATIONS; i++) {
        const int row = i / 2048;
        sum += stb_perlin_noise3((float)(i % 2048) / 64, 0.5f, (float)row / 64, 0, 0, 0);
    }
    *(volatile float *)context = sum;
}

void bench_edits(bench_report *report)
{
    sculptor small = make_sculptor(513);
    sculptor large = make_sculptor(4097);
    float sum = 0;
    const contender contenders[] = {
        {"Loam", dab, &large}, {"Loam at 513 x 513", dab, &small}, {"8000 of stb_perlin", evaluate, &sum}};
    double seconds[3];
    // Enough rounds to fill the history, so that the last ones also pay for dropping old steps.
    bench_race(contenders, 3, 8, seconds);
    const double scale = 1e6 / DABS;
    bench_add(report, (bench_row){"Dab of 32 m on 4097 x 4097", "us", seconds[0] * scale, seconds[2] * scale,
                                  contenders[2].name, 1});
    bench_add(report, (bench_row){"Dab of 32 m on 4097 x 4097", "us", seconds[0] * scale, seconds[1] * scale,
                                  contenders[1].name, 1 / 1.3});
    loam_world_destroy(small.world);
    loam_world_destroy(large.world);
}
