// Simplifying the 2049 x 2049 field of rays.c to an error of 0.5 m, beside delatin, which runs in Node and times
// itself.
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_ERROR 0.5
#define HEIGHTS_FILE BUILD_FOLDER "/bench-heights.r32"

enum {
    ROUNDS = 3
};

typedef struct result {
    double seconds, triangles;
} result;

static result run_delatin(void)
{
    double numbers[2];
    bench_ask("node '" SOURCE_FOLDER "/bench/delatin.mjs' '" BUILD_FOLDER "/npm' '" HEIGHTS_FILE "' 0.5", numbers);
    return (result){numbers[0], numbers[1]};
}

// Returns the number of triangles.
static double check_mesh(const loam_world *world, loam_terrain terrain, const loam_mesh *mesh)
{
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        const float *from = &mesh->positions[3 * (size_t)mesh->indices[i]];
        const float *to = &mesh->positions[3 * (size_t)mesh->indices[i % 3 == 2 ? i - 2 : i + 1]];
        const double ground = loam_height_at(world, terrain, (from[0] + to[0]) / 2, (from[2] + to[2]) / 2);
        bench_require(fabs(((double)from[1] + to[1]) / 2 - ground) <= MAX_ERROR + 1e-9, "the mesh strays too far");
    }
    return mesh->triangle_count;
}

static result run_loam(const loam_world *world, loam_terrain terrain)
{
    loam_mesh_desc desc = loam_mesh_defaults();
    desc.max_error = MAX_ERROR;
    const double start = bench_seconds();
    loam_mesh *mesh = loam_mesh_create(world, terrain, &desc, NULL);
    const double seconds = bench_seconds() - start;
    const result made = {seconds, mesh ? check_mesh(world, terrain, mesh) : 0};
    bench_require(mesh != NULL, "cannot simplify");
    loam_mesh_destroy(mesh);
    return made;
}

void bench_simplify(bench_report *report)
{
    float *heights = bench_field();
    const size_t count = (size_t)BENCH_FIELD_SIDE * BENCH_FIELD_SIDE;
    FILE *file = fopen(HEIGHTS_FILE, "wb");
    bench_require(file && fwrite(heights, sizeof *heights, count, file) == count && fclose(file) == 0,
                  "cannot write the heights");
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = (loam_extent){BENCH_FIELD_SIDE, BENCH_FIELD_SIDE};
    desc.heights = heights;
    loam_world *world = bench_world(1);
    const loam_terrain terrain = loam_heightfield_create(world, &desc, NULL);

    result ours = {INFINITY, 0};
    result theirs = {INFINITY, 0};
    for (int round = 0; round < ROUNDS; round++) {
        const result loam = run_loam(world, terrain);
        const result delatin = run_delatin();
        ours = loam.seconds < ours.seconds ? loam : ours;
        theirs = delatin.seconds < theirs.seconds ? delatin : theirs;
    }
    bench_add(report, (bench_row){"Simplifying to 0.5 m", "s", ours.seconds, theirs.seconds, "delatin", 2});
    bench_add(report, (bench_row){"Simplifying to 0.5 m", "1000 triangles", ours.triangles / 1000,
                                  theirs.triangles / 1000, "delatin", 1 / 1.05});
    remove(HEIGHTS_FILE);
    loam_world_destroy(world);
    free(heights);
}
