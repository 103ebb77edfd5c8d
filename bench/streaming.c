// A flight at 100 m/s across 16 km of mountains at 1 m, from a folder that is generated once into the build folder.
// Frames of 1/60 s are played ten times too fast, which makes it ten times as hard for the streaming to keep up.
#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#define WORLD BUILD_FOLDER "/flight.loam"

enum {
    SIDE = 16384,
    FRAMES = SIDE * 60 / 100
};

static loam_world *open_mountains(void)
{
    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = LOAM_SHAPE_MOUNTAINS;
    desc.size = (loam_vec2){SIDE, SIDE};
    desc.cell = 1;
    loam_world_desc host = loam_world_defaults();
    host.memory_budget = 64 << 20;
    loam_world_source source = LOAM_SOURCE_GENERATOR;
    loam_world *world = loam_world_open_generated(WORLD, &desc, &host, &source, NULL);
    loam_error error = {0};
    if (source != LOAM_SOURCE_FOLDER) {
        loam_world_destroy(world);
        world = loam_generate_folder(WORLD, &desc, NULL, NULL, &error) ? loam_world_open(WORLD, &host, &error) : NULL;
    }
    bench_require(world != NULL, error.message);
    return world;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void bench_streaming(bench_report *report)
{
    loam_world *world = open_mountains();
    loam_stream_set_waiting(world, false);
    double *times = bench_allocate(FRAMES, sizeof *times);
    double first_bytes = 0;
    double most_bytes = 0;
    int exact_frames = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        const double along = ((double)frame / FRAMES - 0.5) * SIDE;
        const loam_stream_viewer viewer = {{along, 300, 0.2 * along}, 400, INFINITY};
        const double start = bench_seconds();
        bench_require(loam_stream_update(world, &viewer, 1, 0.002, NULL), "an update failed");
        const loam_ground ground = loam_ground_at(world, LOAM_WHOLE_WORLD, viewer.position.x, viewer.position.z);
        times[frame] = bench_seconds() - start;
        bench_require(ground.status == LOAM_EXACT || ground.status == LOAM_COARSE, "the flight found a gap");
        exact_frames += ground.status == LOAM_EXACT;
        const loam_world_stats stats = loam_world_get_stats(world);
        first_bytes = frame == 0 ? (double)stats.bytes_read : first_bytes;
        most_bytes = fmax(most_bytes, (double)stats.resident_bytes);
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / 600}, NULL);
    }
    bench_require(exact_frames > FRAMES * 0.99, "the streaming did not keep up");
    qsort(times, FRAMES, sizeof *times, compare_times);
    bench_add(report, (bench_row){"Flight: update and query, 99th percentile", "ms", times[FRAMES * 99 / 100] * 1e3, 2,
                                  "the limit", 1});
    bench_add(report, (bench_row){"Flight: most ground in memory", "MB", most_bytes / 1e6, 80, "the limit", 1});
    bench_add(report, (bench_row){"Flight: read by the first answer", "MB", first_bytes / 1e6, 1.5, "the limit", 1});
    free(times);
    loam_world_destroy(world);
}
