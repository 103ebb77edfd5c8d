// Measures how cost grows. Each job runs at ten times its usual size, and is compared with ten times the CPU time and
// memory of the usual size.
// A ratio of 1 or more says that cost grows no faster than the job.
#include "bench.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    TILE = 64,    ///< Metres along the side of one of many terrains.
    SPACING = 40, ///< Metres from one edit or biome region to the next.
    ROUNDS = 3
};

/// One run of a job. Its time counts from `start_clock`, and its memory is the most that its world ever held.
typedef struct trial {
    int32_t count;
    loam_world *world;
    loam_terrain land;
    loam_error error;
    double seconds;
    size_t bytes, most_bytes;
} trial;

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void start_clock(trial *job)
{
    job->seconds = cpu_seconds();
}

static void check(const trial *job, bool succeeded)
{
    bench_require(succeeded, job->error.code ? job->error.message : "a job at ten times gave a wrong answer");
}

typedef union block_head {
    size_t size;
    max_align_t alignment;
} block_head;

static void *allocate(void *context, size_t size)
{
    trial *job = context;
    block_head *head = malloc(sizeof *head + size);
    if (!head) {
        return NULL;
    }
    job->bytes += head->size = size;
    job->most_bytes = job->bytes > job->most_bytes ? job->bytes : job->most_bytes;
    return head + 1;
}

static void release(void *context, void *block)
{
    block_head *head = (block_head *)block - 1;
    ((trial *)context)->bytes -= head->size;
    free(head);
}

// The budgets are set too high to matter, since eviction would hide how memory grows.
static loam_world_desc host_of(trial *job)
{
    loam_world_desc desc = loam_world_defaults();
    desc.allocator = (loam_allocator){.allocate = allocate, .release = release, .context = job};
    desc.threads = 1;
    desc.stream_threads = 0;
    desc.memory_budget = desc.history_budget = (uint64_t)4 << 30;
    return desc;
}

static int32_t side_of(const trial *job)
{
    return (int32_t)ceil(sqrt(job->count));
}

// A job's edits, regions or terrains are laid out in a square, so ten times as many cover ten times the land.
static loam_vec3 place_of(const trial *job, int32_t index, double spacing)
{
    const int32_t column = index % side_of(job), row = index / side_of(job);
    return (loam_vec3){(column + 0.5) * spacing, 0, (row + 0.5) * spacing};
}

static void add_level_land(trial *job, double size, const loam_properties *properties)
{
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = (loam_extent){(int32_t)size + 1, (int32_t)size + 1};
    desc.corner = (loam_vec2){0, 0};
    desc.properties = properties;
    job->land = loam_heightfield_create(job->world, &desc, &job->error);
    check(job, job->land.id != 0);
}

static void add_endless_land(trial *job)
{
    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = LOAM_SHAPE_FLAT;
    desc.endless = true;
    job->land = loam_generate(job->world, &desc, &job->error);
    check(job, job->land.id != 0);
}

static void samples(trial *job)
{
    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = LOAM_SHAPE_MOUNTAINS;
    desc.cell = 1;
    desc.size = (loam_vec2){side_of(job), side_of(job)};
    check(job, loam_generate(job->world, &desc, &job->error).id != 0);
}

static loam_edit dab_at(const trial *job, int32_t index, const char *tool, const char *const *words)
{
    const loam_vec3 place = place_of(job, index, SPACING);
    loam_edit edit = loam_edit_of(job->land, tool, loam_brush(place.x, place.z, 12), NULL);
    edit.words = words;
    return edit;
}

static void apply_batch(trial *job, const char *tool, const char *const *words)
{
    loam_batch *batch = loam_batch_create(job->world, &job->error);
    for (int32_t i = 0; i < job->count; i++) {
        const loam_edit edit = dab_at(job, i, tool, words);
        check(job, loam_batch_add(batch, &edit, &job->error));
    }
    check(job, loam_batch_apply(batch, &job->error));
    loam_batch_destroy(batch);
}

// Applies edits one by one and undoes them, then applies them as one batch, and then as a delta.
static void edits(trial *job)
{
    add_level_land(job, side_of(job) * SPACING, NULL);
    start_clock(job);
    for (int32_t i = 0; i < job->count; i++) {
        const loam_edit edit = dab_at(job, i, "raise", NULL);
        check(job, loam_apply(job->world, &edit, &job->error));
    }
    for (int32_t i = 0; i < job->count; i++) {
        check(job, loam_undo(job->world, &job->error));
    }
    check(job, loam_height_at(job->world, job->land, SPACING / 2.0, SPACING / 2.0) == 0);
    apply_batch(job, "raise", NULL);
    loam_delta *delta = loam_delta_create(job->world, NULL, &job->error);
    check(job, delta && delta->chunks > 0 && loam_height_at(job->world, job->land, SPACING / 2.0, SPACING / 2.0) > 0);
    loam_delta_destroy(delta);
}

// Adds half of the regions in a batch and half one by one, with a query at each.
static void biome_regions(trial *job)
{
    add_endless_land(job);
    start_clock(job);
    apply_batch(job, "biome", (const char *const[]){"name", "forest", NULL});
    for (int32_t i = 0; i < job->count; i++) {
        const loam_vec3 place = place_of(job, i, SPACING);
        const loam_biome_region region = loam_biome_region_of("lake", place.x, place.z, 5);
        check(job, loam_biome_add(job->world, job->land, &region, &job->error) != 0);
        check(job, loam_biome_weight_at(job->world, job->land, "forest", place.x, place.z) == 1);
    }
}

// The road winds along a diagonal, so ten times the points give it a hundred times the bounding rectangle.
static void road_points(trial *job)
{
    add_endless_land(job);
    loam_vec3 *points = bench_allocate((size_t)job->count, sizeof *points);
    for (int32_t i = 0; i < job->count; i++) {
        points[i] = (loam_vec3){12.0 * i + 10 * sin(i), 500, 12.0 * i};
    }
    loam_road_tool road = loam_road_tool_defaults();
    road.points = (loam_points){points, job->count};
    start_clock(job);
    check(job, loam_apply_road(job->world, job->land, loam_whole(), &road, &job->error));
    const loam_vec3 last = points[job->count - 1];
    check(job, fabs(loam_height_at(job->world, job->land, last.x, last.z) - 500) < 0.01);
    free(points);
}

static void scatter_rules(trial *job)
{
    loam_properties properties = loam_properties_defaults();
    properties.position.y = 50;
    properties.scatter.mode = LOAM_SCATTER_ON;
    add_level_land(job, 256, &properties);
    start_clock(job);
    for (int32_t i = 0; i < job->count; i++) {
        loam_scatter_rule *rule = &properties.scatter.rules[i];
        rule->density = 5;
        rule->spacing = rule->cover = 1;
        rule->layer = LOAM_FOOTING_ANYWHERE;
        rule->seed = (uint32_t)i;
        check(job, loam_terrain_set_properties(job->world, job->land, &properties, &job->error));
        const loam_rect all = {{0, 0}, {256, 256}};
        check(job, loam_scatter_list(job->world, job->land, i, all, NULL, 0, &job->error) > 3000);
    }
}

static void add_tiles(trial *job)
{
    loam_properties properties = loam_properties_defaults();
    snprintf(properties.group, sizeof properties.group, "tiles");
    properties.physics.enabled = true;
    for (int32_t i = 0; i < job->count; i++) {
        properties.position = place_of(job, i, TILE);
        add_level_land(job, TILE, &properties);
    }
}

static void terrains(trial *job)
{
    const char *path = BUILD_FOLDER "/growth.loam.tar";
    add_tiles(job);
    check(job, loam_group_shift(job->world, "tiles", (loam_vec3){0, 7, 0}, &job->error));
    check(job, loam_world_save(job->world, path, &job->error));
    loam_world_destroy(job->world);
    const loam_world_desc host = host_of(job);
    job->world = loam_world_open(path, &host, &job->error);
    check(job, loam_terrain_list(job->world, NULL, 0) == job->count);
    remove(path);
}

// Queries the whole world a fixed number of times for each terrain.
static void questions(trial *job)
{
    add_tiles(job);
    start_clock(job);
    for (int32_t i = 0; i < 100 * job->count; i++) {
        const loam_vec3 corner = place_of(job, i % job->count, TILE), eye = {corner.x + 9, 20, corner.z + 9};
        check(job, loam_height_at(job->world, LOAM_WHOLE_WORLD, eye.x, eye.z) == 0);
        check(job, fabs(loam_cast_ray(job->world, LOAM_WHOLE_WORLD, (loam_ray){eye, {1, -1, 1}, 100}).point.y) < 1e-3);
    }
}

// A server's players walk for some frames, with streaming and colliders round each.
static void walk_players(trial *job, double spacing)
{
    loam_stream_viewer *viewers = bench_allocate((size_t)job->count, sizeof *viewers);
    loam_interest *interests = bench_allocate((size_t)job->count, sizeof *interests);
    loam_colliders_desc desc = loam_colliders_defaults();
    desc.layers = false;
    loam_colliders *colliders = loam_colliders_create(job->world, &desc, &job->error);
    start_clock(job);
    for (int32_t frame = 0; frame < 20; frame++) {
        for (int32_t i = 0; i < job->count; i++) {
            interests[i] = (loam_interest){place_of(job, i, spacing), 20};
            interests[i].position.x += 2 * frame;
            viewers[i] = (loam_stream_viewer){interests[i].position, 40, 0};
        }
        check(job, loam_stream_update(job->world, viewers, job->count, INFINITY, &job->error));
        check(job, loam_colliders_update(colliders, interests, job->count, &job->error));
        for (int32_t i = 0; i < job->count; i++) {
            check(job, loam_colliders_are_ready(colliders, interests[i]));
        }
    }
    loam_colliders_destroy(colliders);
    free(interests);
    free(viewers);
}

static void players(trial *job)
{
    loam_properties properties = loam_properties_defaults();
    properties.physics.enabled = true;
    add_level_land(job, side_of(job) * 200, &properties);
    walk_players(job, 200);
}

static void players_on_tiles(trial *job)
{
    add_tiles(job);
    walk_players(job, TILE);
}

static void patches(trial *job)
{
    add_endless_land(job);
    loam_detail_viewer *viewers = bench_allocate((size_t)job->count, sizeof *viewers);
    for (int32_t i = 0; i < job->count; i++) {
        viewers[i].local = place_of(job, i, 4000);
    }
    loam_detail_desc desc = loam_detail_defaults();
    desc.viewers = viewers;
    desc.viewer_count = job->count;
    desc.distance = 2000;
    start_clock(job);
    for (int32_t frame = 0; frame < 5; frame++) {
        check(job, loam_patch_list(job->world, job->land, &desc, NULL, 0, &job->error) > 400 * job->count);
    }
    free(viewers);
}

typedef struct job_kind {
    const char *name;
    void (*run)(trial *job);
    int32_t usual;
} job_kind;

static const job_kind kinds[] = {
    {"samples", samples, 1 << 20},
    {"edits", edits, 200},
    {"biome regions", biome_regions, 100},
    {"road points", road_points, 100},
    {"scatter rules", scatter_rules, 3},
    {"terrains", terrains, 25},
    {"terrains, asked as a world", questions, 25},
    {"viewers, streamed and solid", players, 16},
    {"viewers, each on a terrain", players_on_tiles, 25},
    {"viewers, choosing patches", patches, 16},
};

static trial try_job(const job_kind *kind, int32_t times)
{
    trial job = {.count = kind->usual * times};
    const loam_world_desc host = host_of(&job);
    job.world = loam_world_create(&host, &job.error);
    start_clock(&job);
    kind->run(&job);
    job.seconds = cpu_seconds() - job.seconds;
    loam_world_destroy(job.world);
    check(&job, job.bytes == 0);
    return job;
}

void bench_growth(bench_report *report)
{
    for (const job_kind *kind = kinds; kind < kinds + sizeof kinds / sizeof kinds[0]; kind++) {
        trial usual = {.seconds = INFINITY}, large = usual;
        for (int round = 0; round < ROUNDS; round++) {
            const trial one = try_job(kind, 1), ten = try_job(kind, 10);
            usual = one.seconds < usual.seconds ? one : usual;
            large = ten.seconds < large.seconds ? ten : large;
        }
        char work[64];
        snprintf(work, sizeof work, "%d %s", large.count, kind->name);
        const char *peer = "10 x a tenth of them";
        bench_add(report, (bench_row){work, "ms", large.seconds * 1e3, usual.seconds * 1e4, peer, 0});
        bench_add(report,
                  (bench_row){work, "MB", (double)large.most_bytes / 1e6, (double)usual.most_bytes / 1e5, peer, 0});
    }
}
