// Marching cubes beside VTK's FlyingEdges, which runs in Python and times itself. Also measures the latency of a
// dig, and memory.
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CUBE_FILE BUILD_FOLDER "/bench-cube.r32"

enum {
    SIDE = 256,
    ROUNDS = 3,
    DIGS = 200
};

static float *make_cube(void)
{
    const size_t count = (size_t)SIDE * SIDE * SIDE;
    float *densities = bench_allocate(count, sizeof(float));
    loam_noise_desc noise = loam_noise_defaults();
    noise.octaves = 4;
    noise.wavelength = 64;
    bench_require(
        loam_noise_grid_3d(&noise, (loam_noise_grid){{0, 0, 0}, {1, 1, 1}, SIDE, SIDE, SIDE}, densities, NULL),
        "no noise");
    for (size_t i = 0; i < count; i++) {
        const size_t y = i / SIDE / SIDE;
        densities[i] = (float)y - 127.5f + 96 * densities[i];
    }
    FILE *file = fopen(CUBE_FILE, "wb");
    bench_require(file && fwrite(densities, sizeof(float), count, file) == count && fclose(file) == 0,
                  "cannot write the cube");
    return densities;
}

static void race_marching(bench_report *report)
{
    float *densities = make_cube();
    double ours = INFINITY, theirs = INFINITY, triangles = 0;
    for (int round = 0; round < ROUNDS * ROUNDS; round++) {
        const double start = bench_seconds();
        loam_mesh *mesh =
            loam_march_cubes(NULL, (loam_density_grid){densities, SIDE, SIDE, SIDE, {1, 1, 1}, 0}, NULL, NULL);
        ours = fmin(ours, bench_seconds() - start);
        triangles = mesh ? mesh->triangle_count : 0;
        loam_mesh_destroy(mesh);
        if (round % ROUNDS == 0) {
            double peer[2];
            bench_ask("/usr/bin/python3 '" SOURCE_FOLDER "/bench/flying_edges.py' '" CUBE_FILE "'", peer);
            // The counts differ slightly, because Loam and VTK resolve ambiguous faces differently.
            bench_require(fabs(triangles / peer[1] - 1) < 0.002, "VTK found another surface");
            theirs = fmin(theirs, peer[0]);
        }
    }
    char work[64];
    snprintf(work, sizeof work, "Marching cubes, %.0fk triangles", triangles / 1000);
    bench_add(report, (bench_row){work, "ms", 1e3 * ours, 1e3 * theirs, "VTK FlyingEdges", 3});
    remove(CUBE_FILE);
    free(densities);
}

static int compare_numbers(const void *first, const void *second)
{
    return (*(const double *)first > *(const double *)second) - (*(const double *)first < *(const double *)second);
}

// The median time from the call that digs until the stream shows it, each time on ground that was not dug before.
static double time_digs(loam_world *world, loam_terrain land, loam_voxel_stream *stream, loam_vec3 eye)
{
    double seconds[DIGS];
    uint64_t seed = 1;
    for (int i = 0; i < DIGS; i++) {
        const double x = bench_random(&seed, -40, 40), z = bench_random(&seed, -40, 40);
        const loam_target ball = loam_ball(loam_drop(world, land, x, z, 0), 4);
        const uint64_t builds = loam_voxel_stream_get_pieces(stream).builds;
        const double start = bench_seconds();
        const bool done =
            loam_apply_dig(world, land, ball, NULL, NULL) && loam_voxel_stream_update(stream, &eye, 1, NULL);
        seconds[i] = bench_seconds() - start;
        const loam_voxel_pieces view = loam_voxel_stream_get_pieces(stream);
        bench_require(done && view.is_settled && view.builds > builds, "a dig was not meshed");
        bench_require(loam_undo(world, NULL) && loam_voxel_stream_finish(stream, &eye, 1, NULL), "cannot undo");
    }
    qsort(seconds, DIGS, sizeof *seconds, compare_numbers);
    return seconds[DIGS / 2];
}

static void measure_caves(bench_report *report)
{
    loam_world *world = bench_world(1);
    loam_voxel_desc caves = loam_voxel_defaults();
    caves.endless = true;
    const loam_terrain land = loam_voxel_create(world, &caves, NULL);
    loam_voxel_mesh_desc mesh = loam_voxel_mesh_defaults();
    mesh.layers = true;
    loam_voxel_stream_desc desc = loam_voxel_stream_defaults();
    desc.mesh = &mesh;
    desc.seconds = 0;
    loam_voxel_stream *stream = loam_voxel_stream_create(world, land, &desc, NULL);

    const double start = bench_seconds();
    bench_require(loam_voxel_stream_finish(stream, &(loam_vec3){0, -1500, 0}, 1, NULL), "cannot mesh the caves");
    const double seconds = bench_seconds() - start;
    const loam_voxel_pieces view = loam_voxel_stream_get_pieces(stream);
    const double bytes = (double)(view.bytes + loam_world_get_stats(world).resident_bytes);
    bench_add(report, (bench_row){"Endless caves to 1 km, from deep inside", "MB", bytes / 1e6, 200, "the limit", 1});
    bench_add(report, (bench_row){"Filling and meshing a chunk of them", "us", 1e6 * seconds / (double)view.builds,
                                  1000, "a millisecond", 0});

    const loam_vec3 eye = loam_drop(world, land, 0, 0, 2);
    bench_require(loam_voxel_stream_finish(stream, &eye, 1, NULL), "cannot mesh the hills");
    bench_add(report, (bench_row){"A dig of 4 voxels, meshed again", "ms", 1e3 * time_digs(world, land, stream, eye), 1,
                                  "the limit", 1});
    loam_voxel_stream_destroy(stream);
    loam_world_destroy(world);
}

void bench_voxels(bench_report *report)
{
    race_marching(report);
    measure_caves(report);
}
