// Rays on 2049 x 2049 samples of fBm with 1 m cells and 250 m of relief, beside Embree's triangles and its grid,
// and Bullet's heightfield.
#include "bench.h"
#include "bullet_peer.h"

#include <embree3/rtcore.h>
#include <malloc.h>
#include <math.h>
#include <stdlib.h>

enum {
    SIDE = BENCH_FIELD_SIDE,
    SAMPLES = SIDE * SIDE,
    PICTURE = 512,
    RAYS = PICTURE * PICTURE,
    /// Cells along one piece of Embree's grid.
    GRID_PIECE = 256,
    ARENA_BYTES = 40 << 20,
    ROUNDS = 5
};

typedef struct race {
    loam_world *world;
    loam_terrain terrain;
    const loam_ray *rays;
    const loam_segment *lines;
    loam_hit *hits;
    loam_status *statuses;
} race;

typedef struct peer {
    RTCScene scene;
    bullet_peer *bullet; ///< Set if the peer is Bullet and not an Embree scene.
    const loam_ray *rays;
    float *distances; ///< Infinite for a miss.
} peer;

float *bench_field(void)
{
    float *heights = bench_allocate(SAMPLES, sizeof *heights);
    const loam_noise_desc noise = loam_noise_defaults();
    const loam_noise_grid grid = {.step = {1, 1, 1}, .width = SIDE, .depth = SIDE};
    bench_require(loam_noise_grid_2d(&noise, grid, heights, NULL), "cannot make the heights");
    float low = INFINITY;
    float high = -INFINITY;
    for (int i = 0; i < SAMPLES; i++) {
        low = fminf(low, heights[i]);
        high = fmaxf(high, heights[i]);
    }
    for (int i = 0; i < SAMPLES; i++) {
        heights[i] = (heights[i] - low) * 250 / (high - low);
    }
    return heights;
}

static void add_triangles(RTCGeometry geometry)
{
    const size_t cells = (size_t)(SIDE - 1) * (SIDE - 1);
    unsigned(*corners)[3] =
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof *corners, 2 * cells);
    for (size_t cell = 0; cell < cells; cell++) {
        const unsigned first = (unsigned)(cell / (SIDE - 1) * SIDE + cell % (SIDE - 1));
        const unsigned both[6] = {first, first + SIDE, first + 1, first + 1, first + SIDE, first + SIDE + 1};
        for (size_t i = 0; i < 6; i++) {
            corners[2 * cell + i / 3][i % 3] = both[i];
        }
    }
}

static void add_grids(RTCGeometry geometry)
{
    const unsigned across = (SIDE - 1) / GRID_PIECE;
    struct RTCGrid *grids = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_GRID, 0, RTC_FORMAT_GRID, sizeof *grids,
                                                    (size_t)across * across);
    for (unsigned i = 0; i < across * across; i++) {
        grids[i] =
            (struct RTCGrid){(i / across * SIDE + i % across) * GRID_PIECE, SIDE, GRID_PIECE + 1, GRID_PIECE + 1};
    }
}

// The caller commits the scene, which is when Embree builds its BVH.
static RTCScene make_scene(RTCDevice device, const float *heights, enum RTCGeometryType type)
{
    RTCGeometry geometry = rtcNewGeometry(device, type);
    float(*vertices)[3] =
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof *vertices, SAMPLES);
    for (int i = 0; i < SAMPLES; i++) {
        const int row = i / SIDE;
        vertices[i][0] = (float)(i % SIDE);
        vertices[i][1] = heights[i];
        vertices[i][2] = (float)row;
    }
    (type == RTC_GEOMETRY_TYPE_GRID ? add_grids : add_triangles)(geometry);
    rtcCommitGeometry(geometry);
    RTCScene scene = rtcNewScene(device);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    return scene;
}

static struct RTCRay embree_ray(loam_ray ray)
{
    return (struct RTCRay){.org_x = (float)ray.origin.x,
                           .org_y = (float)ray.origin.y,
                           .org_z = (float)ray.origin.z,
                           .dir_x = (float)ray.direction.x,
                           .dir_y = (float)ray.direction.y,
                           .dir_z = (float)ray.direction.z,
                           .tfar = (float)ray.max_distance,
                           .mask = ~0u};
}

static void embree_casts(void *context)
{
    const peer *work = context;
    struct RTCIntersectContext state;
    rtcInitIntersectContext(&state);
    for (int i = 0; i < RAYS; i++) {
        struct RTCRayHit hit = {.ray = embree_ray(work->rays[i]), .hit.geomID = RTC_INVALID_GEOMETRY_ID};
        rtcIntersect1(work->scene, &state, &hit);
        work->distances[i] = hit.ray.tfar;
    }
}

static void embree_looks(void *context)
{
    const peer *work = context;
    struct RTCIntersectContext state;
    rtcInitIntersectContext(&state);
    for (int i = 0; i < RAYS; i++) {
        struct RTCRay ray = embree_ray(work->rays[i]);
        rtcOccluded1(work->scene, &state, &ray);
        work->distances[i] = ray.tfar < 0 ? 0 : INFINITY;
    }
}

static void bullet_casts(void *context)
{
    const peer *work = context;
    bullet_peer_cast(work->bullet, work->rays, RAYS, work->distances);
}

static void loam_casts_singly(void *context)
{
    const race *work = context;
    for (int i = 0; i < RAYS; i++) {
        work->hits[i] = loam_cast_ray(work->world, work->terrain, work->rays[i]);
    }
}

static void loam_casts_batch(void *context)
{
    const race *work = context;
    loam_cast_rays(work->world, work->terrain, work->rays, RAYS, work->hits);
}

static void loam_looks(void *context)
{
    const race *work = context;
    loam_sight_lines(work->world, work->terrain, work->lines, RAYS, work->statuses);
}

// Embree works in single precision and is not watertight at its fastest, so a few rays may differ.
static void compare(const race *work, const peer *other, bool is_sight)
{
    int differing = 0;
    for (int i = 0; i < RAYS; i++) {
        const loam_status status = is_sight ? work->statuses[i] : work->hits[i].status;
        const double distance = is_sight ? 0 : work->hits[i].distance;
        differing +=
            status == LOAM_EXACT ? !(fabs(distance - other->distances[i]) < 0.05) : !isinf(other->distances[i]);
    }
    bench_require(differing < RAYS / 2000, "Loam's rays and the peer's disagree");
}

static void run_row(bench_report *report, const char *name, void (*ours)(void *), race *work, peer *peers,
                    double target)
{
    const bool is_sight = ours == loam_looks;
    const contender contenders[] = {{"Loam", ours, work},
                                    {"Embree triangles", is_sight ? embree_looks : embree_casts, &peers[0]},
                                    {"Embree grid", is_sight ? embree_looks : embree_casts, &peers[1]}};
    double seconds[3];
    bench_race(contenders, 3, ROUNDS, seconds);
    compare(work, &peers[0], is_sight);
    const int best = seconds[1] < seconds[2] ? 1 : 2;
    bench_add(report, (bench_row){name, "ns a ray", seconds[0] * 1e9 / RAYS, seconds[best] * 1e9 / RAYS,
                                  contenders[best].name, target});
}

static loam_vec3 heading(double turn, double dip)
{
    return (loam_vec3){cos(turn) * cos(dip), -sin(dip), sin(turn) * cos(dip)};
}

static void aim_picks(loam_ray *rays)
{
    uint64_t seed = 1;
    for (int i = 0; i < RAYS; i++) {
        const double x = bench_random(&seed, 0, SIDE - 1);
        const double z = bench_random(&seed, 0, SIDE - 1);
        const double turn = bench_random(&seed, 0, 2 * M_PI);
        rays[i] = (loam_ray){{x, 300, z}, heading(turn, bench_random(&seed, M_PI / 6, M_PI / 3)), INFINITY};
    }
}

static void aim_camera(loam_ray *rays)
{
    for (int i = 0; i < RAYS; i++) {
        const int row = i / PICTURE;
        const double turn = M_PI / 4 + (double)(i % PICTURE) / PICTURE - 0.5;
        rays[i] = (loam_ray){{200, 350, 200}, heading(turn, 0.05 + 0.8 * row / PICTURE), INFINITY};
    }
}

static void aim_sight_lines(const race *work, loam_ray *rays, loam_segment *lines)
{
    uint64_t seed = 2;
    for (int i = 0; i < RAYS;) {
        const double x = bench_random(&seed, 0, SIDE - 1);
        const double z = bench_random(&seed, 0, SIDE - 1);
        const double reach = bench_random(&seed, 10, 1000);
        const loam_vec3 way = heading(bench_random(&seed, 0, 2 * M_PI), 0);
        const loam_vec3 from = loam_drop(work->world, work->terrain, x, z, 2);
        const loam_vec3 to = loam_drop(work->world, LOAM_WHOLE_WORLD, x + way.x * reach, z + way.z * reach, 2);
        if (!isnan(to.y)) {
            lines[i] = (loam_segment){from, to};
            rays[i++] = (loam_ray){from, {to.x - from.x, to.y - from.y, to.z - from.z}, 1};
        }
    }
}

static void run_vertical_rows(bench_report *report, race *work, loam_ray *rays, const float *heights)
{
    uint64_t seed = 3;
    for (int i = 0; i < RAYS; i++) {
        const double x = bench_random(&seed, 0, SIDE - 1);
        rays[i] = (loam_ray){{x, 300, bench_random(&seed, 0, SIDE - 1)}, {0, -1, 0}, 400};
    }
    peer other = {.bullet = bullet_peer_create(heights, SIDE, 250),
                  .rays = rays,
                  .distances = bench_allocate(RAYS, sizeof(float))};
    const contender contenders[] = {{"Bullet", bullet_casts, &other},
                                    {"Vertical rays, singly", loam_casts_singly, work},
                                    {"Vertical rays, batched", loam_casts_batch, work}};
    double seconds[3];
    bench_race(contenders, 3, ROUNDS, seconds);
    compare(work, &other, false);
    for (int i = 1; i < 3; i++) {
        bench_add(report, (bench_row){contenders[i].name, "ns a ray", seconds[i] * 1e9 / RAYS, seconds[0] * 1e9 / RAYS,
                                      contenders[0].name, i == 2 ? 4 : 0});
    }
    bullet_peer_destroy(other.bullet);
    free(other.distances);
}

static loam_terrain add_field(loam_world *world, const float *heights)
{
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = (loam_extent){SIDE, SIDE};
    desc.corner = (loam_vec2){0, 0};
    desc.heights = heights;
    return loam_heightfield_create(world, &desc, NULL);
}

static bool count_bytes(void *total, ssize_t bytes, bool is_after)
{
    (void)is_after;
    *(double *)total += (double)bytes;
    return true;
}

/// A bump allocator over one block, such as a game might use for a level.
typedef struct arena {
    char *bytes;
    size_t used;
} arena;

static void *take_from_arena(void *context, size_t size)
{
    arena *from = context;
    const size_t start = from->used;
    from->used += (size + 15) / 16 * 16;
    return from->used <= ARENA_BYTES ? from->bytes + start : NULL;
}

static void leave_in_arena(void *context, void *block)
{
    (void)context;
    (void)block;
}

static double time_field(loam_allocator allocator, const float *heights, double *bytes)
{
    loam_world_desc desc = loam_world_defaults();
    desc.threads = 1;
    desc.allocator = allocator;
    loam_world *world = loam_world_create(&desc, NULL);
    const double start = bench_seconds();
    bench_require(add_field(world, heights).id != 0, "cannot make the terrain");
    const double seconds = bench_seconds() - start;
    *bytes = (double)loam_world_get_stats(world).resident_bytes - sizeof(float) * (double)SAMPLES;
    loam_world_destroy(world);
    return seconds;
}

// Loam's min/max tree cannot be built alone, so this times making the whole terrain, with its copy of the heights,
// hashes and coarse levels. Page faults can take much of that time, so it is measured in both used and fresh memory.
static void run_structure_rows(bench_report *report, const float *heights)
{
    double reused = INFINITY, fresh = INFINITY, theirs = INFINITY, our_bytes = 0, their_bytes = 0;
    char *block = bench_allocate(ARENA_BYTES, 1);
    for (int round = 0; round < ROUNDS; round++) {
        const loam_allocator level = {
            .allocate = take_from_arena, .release = leave_in_arena, .context = &(arena){block, 0}};
        reused = fmin(reused, time_field(level, heights, &our_bytes));
        malloc_trim(0);
        fresh = fmin(fresh, time_field((loam_allocator){0}, heights, &our_bytes));

        RTCDevice device = rtcNewDevice("threads=1");
        RTCScene scene = make_scene(device, heights, RTC_GEOMETRY_TYPE_GRID);
        double bytes = 0;
        rtcSetDeviceMemoryMonitorFunction(device, count_bytes, &bytes);
        const double start = bench_seconds();
        rtcCommitScene(scene);
        theirs = fmin(theirs, bench_seconds() - start);
        their_bytes = bytes + 2 * sizeof(float) * (double)SAMPLES;
        rtcReleaseScene(scene);
        rtcReleaseDevice(device);
    }
    free(block);
    bench_add(report, (bench_row){"Ray structure and whole terrain, in used memory", "ms", reused * 1e3, theirs * 1e3,
                                  "Embree grid", 50});
    bench_add(report, (bench_row){"The same in pages fresh from the system", "ms", fresh * 1e3, theirs * 1e3,
                                  "Embree grid", 50});
    bench_add(report, (bench_row){"Its memory beside the heights", "MB", our_bytes / 1e6, their_bytes / 1e6,
                                  "Embree grid", 10});
}

void bench_rays(bench_report *report)
{
    float *heights = bench_field();
    run_structure_rows(report, heights);
    loam_ray *rays = bench_allocate(RAYS, sizeof *rays);
    loam_segment *lines = bench_allocate(RAYS, sizeof *lines);
    race work = {.world = bench_world(1), .rays = rays, .lines = lines};
    work.terrain = add_field(work.world, heights);
    work.hits = bench_allocate(RAYS, sizeof *work.hits);
    work.statuses = bench_allocate(RAYS, sizeof *work.statuses);
    RTCDevice device = rtcNewDevice("threads=1");
    bench_require(work.terrain.id != 0 && device != NULL, "cannot set up the rays");
    peer peers[2] = {
        {make_scene(device, heights, RTC_GEOMETRY_TYPE_TRIANGLE), NULL, rays, bench_allocate(RAYS, sizeof(float))},
        {make_scene(device, heights, RTC_GEOMETRY_TYPE_GRID), NULL, rays, bench_allocate(RAYS, sizeof(float))}};

    rtcCommitScene(peers[0].scene);
    rtcCommitScene(peers[1].scene);

    aim_picks(rays);
    run_row(report, "Picking rays, singly", loam_casts_singly, &work, peers, 1.5);
    run_row(report, "Picking rays, batched", loam_casts_batch, &work, peers, 3.5);
    aim_camera(rays);
    run_row(report, "Camera rays, batched", loam_casts_batch, &work, peers, 1.4);
    aim_sight_lines(&work, rays, lines);
    run_row(report, "Sight lines, batched", loam_looks, &work, peers, 2.5);
    run_vertical_rows(report, &work, rays, heights);

    for (int i = 0; i < 2; i++) {
        rtcReleaseScene(peers[i].scene);
        free(peers[i].distances);
    }
    rtcReleaseDevice(device);
    loam_world_destroy(work.world);
    free(work.statuses);
    free(work.hits);
    free(lines);
    free(rays);
    free(heights);
}
