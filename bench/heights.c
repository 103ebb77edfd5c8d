// Height queries on 4097 x 4097 samples, beside bilinear interpolation on one flat array.
#include "bench.h"

#include <math.h>
#include <stdlib.h>

enum {
    SIDE = 4097,
    POINTS = 1 << 20,
    ROUNDS = 7
};

typedef struct survey {
    loam_world *world;
    loam_terrain terrain;
    float *field;
    loam_vec2 *points;
    double *ours, *theirs;
} survey;

static void ask_loam(void *context)
{
    const survey *work = context;
    loam_heights_at(work->world, work->terrain, work->points, POINTS, work->ours);
}

static void ask_array(void *context)
{
    const survey *work = context;
    for (int i = 0; i < POINTS; i++) {
        const int x = (int)work->points[i].x, z = (int)work->points[i].z;
        const double u = work->points[i].x - x, v = work->points[i].z - z;
        const float *cell = work->field + z * SIDE + x;
        const double north = cell[0] + (cell[1] - cell[0]) * u, south = cell[SIDE] + (cell[SIDE + 1] - cell[SIDE]) * u;
        work->theirs[i] = north + (south - north) * v;
    }
}

static void run_row(bench_report *report, const char *name, survey *work, double target)
{
    const contender contenders[] = {{"Loam", ask_loam, work}, {"Bilinear on one array", ask_array, work}};
    double seconds[2];
    bench_race(contenders, 2, ROUNDS, seconds);
    // Two triangles differ from the bilinear patch by at most a quarter of the cell's twist.
    for (int i = 0; i < POINTS; i++) {
        const float *cell = work->field + (int)work->points[i].z * SIDE + (int)work->points[i].x;
        const double twist = fabs((double)cell[0] - cell[1] - cell[SIDE] + cell[SIDE + 1]);
        bench_require(fabs(work->ours[i] - work->theirs[i]) <= twist / 4 + 1e-4, "a height is wrong");
    }
    bench_add(report, (bench_row){name, "ns", seconds[0] * 1e9 / POINTS, seconds[1] * 1e9 / POINTS, contenders[1].name,
                                  target});
}

void bench_heights(bench_report *report)
{
    survey work = {.world = bench_world(1),
                   .field = bench_allocate((size_t)SIDE * SIDE, sizeof(float)),
                   .points = bench_allocate(POINTS, sizeof(loam_vec2)),
                   .ours = bench_allocate(POINTS, sizeof(double)),
                   .theirs = bench_allocate(POINTS, sizeof(double))};
    const loam_noise_desc noise = loam_noise_defaults();
    const loam_noise_grid grid = {.step = {1, 1, 1}, .width = SIDE, .depth = SIDE};
    bench_require(loam_noise_grid_2d(&noise, grid, work.field, NULL), "cannot make the heights");
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = (loam_extent){SIDE, SIDE};
    desc.corner = (loam_vec2){0, 0};
    desc.heights = work.field;
    work.terrain = loam_heightfield_create(work.world, &desc, NULL);

    uint64_t seed = 1;
    for (int i = 0; i < POINTS; i++) {
        work.points[i].x = bench_random(&seed, 0, SIDE - 1);
        work.points[i].z = bench_random(&seed, 0, SIDE - 1);
    }
    run_row(report, "Heights at random points, batched", &work, 1.3);
    work.points[0] = (loam_vec2){SIDE / 2.0, SIDE / 2.0};
    for (int i = 1; i < POINTS; i++) {
        work.points[i].x = fmin(fmax(work.points[i - 1].x + bench_random(&seed, -1, 1), 0), SIDE - 2);
        work.points[i].z = fmin(fmax(work.points[i - 1].z + bench_random(&seed, -1, 1), 0), SIDE - 2);
    }
    run_row(report, "Heights along a random walk, batched", &work, 0);
    loam_world_destroy(work.world);
    free(work.field);
    free(work.points);
    free(work.ours);
    free(work.theirs);
}
