// Noise on grids and at scattered and warped points, beside stb_perlin.
#include "bench.h"

#include <stdlib.h>

#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>

typedef struct noise_work {
    loam_noise_desc desc;
    loam_noise_grid grid;
    loam_vec2 *points; ///< Scattered points, if these are used in place of a grid.
    size_t count;
    float *values, *peer_values;
} noise_work;

static void run_loam(void *context)
{
    const noise_work *work = context;
    bool done;
    if (work->points) {
        done = loam_noise_points_2d(&work->desc, work->points, work->count, work->values, NULL);
    } else {
        done = (work->grid.height > 1 ? loam_noise_grid_3d : loam_noise_grid_2d)(&work->desc, work->grid, work->values,
                                                                                 NULL);
    }
    bench_require(done, "the noise was refused");
}

static loam_vec3 point_of(const noise_work *work, int32_t x, int32_t y, int32_t z)
{
    if (work->points) {
        const loam_vec2 point = work->points[z * work->grid.width + x];
        return (loam_vec3){point.x, 0, point.z};
    }
    return (loam_vec3){x, y, z};
}

static void run_peer(void *context)
{
    const noise_work *work = context;
    const double frequency = 1 / work->desc.wavelength;
    float *value = work->peer_values;
    for (int32_t y = 0; y < work->grid.height; y++) {
        for (int32_t z = 0; z < work->grid.depth; z++) {
            for (int32_t x = 0; x < work->grid.width; x++) {
                const loam_vec3 at = point_of(work, x, y, z);
                *value++ = stb_perlin_fbm_noise3((float)(at.x * frequency), (float)(at.y * frequency),
                                                 (float)(at.z * frequency), 2, 0.5f, work->desc.octaves);
            }
        }
    }
}

static void check_values(const noise_work *work)
{
    const int32_t width = work->grid.width, depth = work->grid.depth;
    for (int32_t i = 0; i < (int32_t)work->count; i += 997) {
        const loam_vec3 at = point_of(work, i % width, i / width / depth, i / width % depth);
        const float alone = work->grid.height > 1 ? loam_noise_3d(&work->desc, at.x, at.y, at.z)
                                                  : loam_noise_2d(&work->desc, at.x, at.z);
        bench_require(work->values[i] == alone, "noise in bulk differs from noise at one point");
    }
}

typedef struct noise_case {
    const char *name;
    int32_t side, layers, octaves;
    double wavelength, target;
    bool scattered;
} noise_case;

static void measure(bench_report *report, noise_case row)
{
    noise_work work = {.desc = loam_noise_defaults(),
                       .grid = {{0, 0, 0}, {1, 1, 1}, row.side, row.layers, row.side},
                       .count = (size_t)row.side * (size_t)row.side * (size_t)row.layers};
    work.desc.octaves = row.octaves;
    work.desc.wavelength = row.wavelength;
    work.values = bench_allocate(work.count, sizeof(float));
    work.peer_values = bench_allocate(work.count, sizeof(float));
    if (row.scattered) {
        work.points = bench_allocate(work.count, sizeof(loam_vec2));
        uint64_t seed = 1;
        for (size_t i = 0; i < work.count; i++) {
            work.points[i].x = bench_random(&seed, 0, 2048);
            work.points[i].z = bench_random(&seed, 0, 2048);
        }
    }
    const contender contenders[] = {{"Loam", run_loam, &work}, {"stb_perlin", run_peer, &work}};
    double seconds[2];
    bench_race(contenders, 2, 4, seconds);
    check_values(&work);
    const double scale = 1e9 / ((double)work.count * row.octaves);
    bench_add(report, (bench_row){row.name, "ns a sample-octave", seconds[0] * scale, seconds[1] * scale, "stb_perlin",
                                  row.target});
    free(work.values);
    free(work.peer_values);
    free(work.points);
}

enum {
    WARPED_SIDE = 1024,
    WARPED_POINTS = WARPED_SIDE * WARPED_SIDE,
    WARP_METRES = 80
};

static void warp_with_loam(void *context)
{
    const noise_work *work = context;
    for (int32_t z = 0; z < WARPED_SIDE; z++) {
        loam_vec2 row[WARPED_SIDE];
        for (int32_t x = 0; x < WARPED_SIDE; x++) {
            row[x] = (loam_vec2){x, z};
        }
        bench_require(loam_noise_warp_points(&work->desc, row, WARPED_SIDE, WARP_METRES, row, NULL) &&
                          loam_noise_points_2d(&work->desc, row, WARPED_SIDE, work->values + z * WARPED_SIDE, NULL),
                      "the noise was refused");
    }
}

static void warp_with_peer(void *context)
{
    const noise_work *work = context;
    const float frequency = (float)(1 / work->desc.wavelength), reach = WARP_METRES * frequency;
    const int octaves = work->desc.octaves;
    for (int32_t i = 0; i < WARPED_POINTS; i++) {
        const int32_t column = i % WARPED_SIDE, row = i / WARPED_SIDE;
        const float x = (float)column * frequency, z = (float)row * frequency;
        const float moved_x = x + reach * stb_perlin_fbm_noise3(x, 11.5f, z, 2, 0.5f, octaves);
        const float moved_z = z + reach * stb_perlin_fbm_noise3(x, 23.5f, z, 2, 0.5f, octaves);
        work->peer_values[i] = stb_perlin_fbm_noise3(moved_x, 0, moved_z, 2, 0.5f, octaves);
    }
}

// Domain warping: two noise fields displace each point of a grid, and a third is sampled there.
static void measure_warped(bench_report *report)
{
    noise_work work = {.desc = loam_noise_defaults(),
                       .values = bench_allocate(WARPED_POINTS, sizeof(float)),
                       .peer_values = bench_allocate(WARPED_POINTS, sizeof(float))};
    const contender contenders[] = {{"Loam", warp_with_loam, &work}, {"stb_perlin", warp_with_peer, &work}};
    double seconds[2];
    bench_race(contenders, 2, 3, seconds);
    for (int32_t i = 0; i < WARPED_SIDE; i++) {
        const loam_vec2 at = loam_noise_warp(&work.desc, i, i, WARP_METRES);
        bench_require(work.values[i * WARPED_SIDE + i] == loam_noise_2d(&work.desc, at.x, at.z),
                      "warped noise in bulk differs from that at one point");
    }
    const double scale = 1e9 / (3.0 * WARPED_POINTS * work.desc.octaves);
    bench_add(report, (bench_row){"Noise, warped points", "ns a sample-octave", seconds[0] * scale, seconds[1] * scale,
                                  "stb_perlin", 5});
    free(work.values);
    free(work.peer_values);
}

void bench_noise(bench_report *report)
{
    measure(report, (noise_case){"Noise, 2D grid", 2048, 1, 6, 256, 35, false});
    measure(report, (noise_case){"Noise, 3D grid", 128, 128, 4, 64, 25, false});
    measure(report, (noise_case){"Noise, scattered points", 1024, 1, 6, 256, 5, true});
    measure_warped(report);
}
