// Bringing collision up to date after a dab of 32 m radius, beside rebuilding one Bullet heightfield of 2049 x 2049.
#include "bench.h"
#include "bullet_peer.h"

#include <loam/bullet.h>

#include <math.h>
#include <stdlib.h>

enum {
    DABS = 100,
    ROUNDS = 5
};

/// Metres round the viewer within which there is collision.
#define RADIUS 256.0

typedef struct digger {
    loam_world *world;
    loam_terrain terrain;
    loam_bullet *physics;
    bool has_trees;
    uint64_t seed;
} digger;

static const loam_interest viewer = {{0, 0, 0}, RADIUS};

static double mirrored_field(void *heights, double x, double z)
{
    const long period = 2 * (BENCH_FIELD_SIDE - 1), middle = period / 4;
    const long across = labs(lround(remainder(x + (double)middle, (double)period)));
    const long down = labs(lround(remainder(z + (double)middle, (double)period)));
    return ((const float *)heights)[down * BENCH_FIELD_SIDE + across];
}

// Every size has the same ground round the viewer.
static digger make_digger(float *heights, int32_t side, bool has_trees)
{
    loam_properties properties = loam_properties_defaults();
    properties.physics.enabled = true;
    properties.scatter.mode = has_trees ? LOAM_SCATTER_ON : LOAM_SCATTER_OFF;
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = (loam_extent){side, side};
    desc.function = mirrored_field;
    desc.context = heights;
    desc.properties = &properties;
    digger work = {.world = bench_world(1), .has_trees = has_trees};
    work.terrain = loam_heightfield_create(work.world, &desc, NULL);
    work.physics = loam_bullet_create(work.world, NULL, NULL);
    bench_require(work.terrain.id && loam_bullet_update(work.physics, &viewer, 1, NULL), "cannot set up the physics");
    return work;
}

// Returns the seconds for one update of the colliders. The edits are not timed, for Loam or for the peer.
static double dig(digger *work)
{
    double seconds = 0;
    for (int i = 0; i < DABS; i++) {
        const double x = bench_random(&work->seed, -150, 150), z = bench_random(&work->seed, -150, 150);
        bench_require(loam_apply_lower(work->world, work->terrain, loam_brush(x, z, 32), NULL, NULL), "a dab failed");
        const double start = bench_seconds();
        bench_require(loam_bullet_update(work->physics, &viewer, 1, NULL), "an update failed");
        seconds += bench_seconds() - start;
        const loam_vec3 under = loam_drop(work->world, work->terrain, x, z, -2);
        const loam_hit hit = loam_bullet_cast_ray(work->physics, (loam_ray){under, {0, 1, 0}, 9}, NULL);
        // The ray may hit the foot of a trunk or rock before the ground.
        bench_require(hit.distance < 2.001 && (work->has_trees || hit.distance > 1.999), "collision is stale");
    }
    return seconds / DABS;
}

void bench_physics(bench_report *report)
{
    float *heights = bench_field();
    bullet_peer *peer = bullet_peer_create(heights, BENCH_FIELD_SIDE, 250);
    digger diggers[] = {make_digger(heights, BENCH_FIELD_SIDE, false), make_digger(heights, BENCH_FIELD_SIDE, true),
                        make_digger(heights, 8193, false)};
    double ours[3] = {INFINITY, INFINITY, INFINITY}, theirs = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < 3; i++) {
            ours[i] = fmin(ours[i], dig(&diggers[i]) * 1e6);
        }
        const double start = bench_seconds();
        bullet_peer_rebuild(peer);
        theirs = fmin(theirs, (bench_seconds() - start) * 1e6);
    }
    bench_add(report, (bench_row){"Collision after a dab of 32 m", "us", ours[0], theirs, "Bullet, rebuilt whole", 20});
    bench_add(report,
              (bench_row){"The same with solid trees and rocks", "us", ours[1], theirs, "Bullet, rebuilt whole", 20});
    bench_add(report, (bench_row){"The same on 8193 x 8193", "us", ours[2], ours[0], "Loam at 2049 x 2049", 1 / 1.3});
    for (int i = 0; i < 3; i++) {
        loam_bullet_destroy(diggers[i].physics);
        loam_world_destroy(diggers[i].world);
    }
    bullet_peer_destroy(peer);
    free(heights);
}
