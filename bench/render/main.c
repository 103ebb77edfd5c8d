// Measures frame times for one view of a world, at 1920 x 1080. It is separate from loam-bench because it needs a GPU,
// and none of the libraries that loam-bench compares Loam with.
//
// Usage: loam-render-bench passes|frame|flight WORLD EYE_X EYE_Y EYE_Z LOOK_X LOOK_Y LOOK_Z
#include "floor.h"

#include <loam/loam.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    WARMING_FRAMES = 4,
    FRAMES = 120,
    FLIGHT_FRAMES = 1200
};

typedef struct rig {
    loam_canvas *canvas;
    loam_renderer *renderer;
    loam_camera camera;
    void (*finish)(void);
} rig;

/// Means, in milliseconds.
typedef struct timing {
    double frame, cpu;
} timing;

static void require(bool done, const loam_error *error)
{
    if (!done) {
        fprintf(stderr, "loam-render-bench: %s\n", error->message);
        exit(1);
    }
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

// Draws a frame and waits for the GPU. Returns the milliseconds that the CPU took, without that wait.
static double draw_frame(const rig *set, const loam_camera *camera, const loam_frame *frame)
{
    loam_error error;
    const double start = milliseconds();
    require(loam_canvas_begin(set->canvas, camera, &error) && loam_renderer_set_camera(set->renderer, camera, &error) &&
                loam_render(set->renderer, frame, &error),
            &error);
    const double cpu = milliseconds() - start;
    set->finish();
    return cpu;
}

// The camera runs at 5 m/s and looks from side to side. Each frame is waited for, so the GPU's time and the CPU's
// hardly overlap.
static timing time_frames(const rig *set, uint32_t passes)
{
    timing mean = {0, 0};
    loam_frame frame = loam_frame_defaults();
    frame.passes = passes;
    for (int i = -WARMING_FRAMES; i < FRAMES; i++) {
        loam_camera camera = set->camera;
        camera.eye.x += 0.08 * i;
        camera.look.x += 0.08 * i + (camera.look.z - camera.eye.z) * 0.2 * sin(i * 0.05);
        frame.time = i / 60.0;
        const double start = milliseconds(), cpu = draw_frame(set, &camera, &frame);
        mean.cpu += i < 0 ? 0 : cpu / FRAMES;
        mean.frame += i < 0 ? 0 : (milliseconds() - start) / FRAMES;
    }
    return mean;
}

static void time_floor(const rig *set, uint64_t triangles)
{
    loam_gl_loader *load = loam_canvas_get_loader(set->canvas);
    const int32_t indices = bind_floor(load, triangles);
    require(indices > 0, &(loam_error){.message = "the floor's grid could not be made"});
    GL(Enable)(GL_DEPTH_TEST);
    GL(DepthFunc)(set->camera.reversed_depth ? GL_GREATER : GL_LESS);
    double start = 0;
    for (int i = -WARMING_FRAMES; i < FRAMES; i++) {
        loam_error error;
        start = i == 0 ? milliseconds() : start;
        require(loam_canvas_begin(set->canvas, &set->camera, &error), &error);
        GL(DrawElements)(GL_TRIANGLES, indices, GL_UNSIGNED_INT, NULL);
        set->finish();
    }
    printf("  floor for %d triangles: %.2f ms\n", indices / 3, (milliseconds() - start) / FRAMES);
}

static void report_frame(const rig *set, timing whole)
{
    const loam_renderer_stats stats = loam_renderer_get_stats(set->renderer);
    printf("  %-22s %6.2f ms, with %.2f ms of CPU\n", "whole frame", whole.frame, whole.cpu);
    printf(
        "  %llu patches, %llu triangles, %llu instances, %llu blades; %.1f MB (%.1f of tiles), and %.1f of targets\n",
        (unsigned long long)stats.patches, (unsigned long long)stats.triangles, (unsigned long long)stats.instances,
        (unsigned long long)stats.blades, (double)stats.gpu_bytes / 1e6, (double)stats.tile_bytes / 1e6,
        (double)stats.target_bytes / 1e6);
    time_floor(set, 0);
    time_floor(set, stats.triangles);
}

static void time_whole(const rig *set)
{
    time_frames(set, LOAM_PASS_ALL);
    report_frame(set, time_frames(set, LOAM_PASS_ALL));
}

// Turns the passes on one by one. A pass's time is how much longer the frame takes with it.
static void time_passes(const rig *set)
{
    static const struct {
        const char *name;
        uint32_t passes;
    } steps[] = {{"ground", LOAM_PASS_GROUND},
                 {"sky, fog and relief", LOAM_PASS_SKY | LOAM_PASS_FOG | LOAM_PASS_RELIEF},
                 {"water", LOAM_PASS_WATER | LOAM_PASS_REFLECTIONS},
                 {"grass", LOAM_PASS_GRASS},
                 {"scatter", LOAM_PASS_SCATTER},
                 {"shadow cascades", LOAM_PASS_SHADOWS}};
    timing before = {0, 0};
    uint32_t passes = 0;
    for (size_t i = 0; i < sizeof steps / sizeof steps[0]; i++) {
        passes |= steps[i].passes;
        // A first run over the route bakes its tiles and lists its scatter cells, which should not count towards the
        // pass.
        time_frames(set, passes);
        const timing now = time_frames(set, passes);
        printf("  %-22s %6.2f ms\n", steps[i].name, now.frame - before.frame);
        before = now;
    }
    report_frame(set, before);
}

static int ascending(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

// Flies level, at 100 m/s and 60 frames a second, over ground that has not yet been read or generated.
static void time_flight(const rig *set)
{
    const double bearing = atan2(set->camera.look.z - set->camera.eye.z, set->camera.look.x - set->camera.eye.x);
    const double x = cos(bearing) * 100 / 60, z = sin(bearing) * 100 / 60;
    loam_camera camera = set->camera;
    loam_frame frame = loam_frame_defaults();
    const double first = draw_frame(set, &camera, &frame);
    double times[FLIGHT_FRAMES];
    for (int i = 0; i < FLIGHT_FRAMES; i++) {
        camera.eye = (loam_vec3){camera.eye.x + x, camera.eye.y, camera.eye.z + z};
        camera.look = (loam_vec3){camera.look.x + x, camera.look.y, camera.look.z + z};
        frame.time += 1 / 60.0;
        times[i] = draw_frame(set, &camera, &frame);
    }
    qsort(times, FLIGHT_FRAMES, sizeof *times, ascending);
    printf("  CPU: first frame %.0f ms, median %.1f, 99th percentile %.1f, worst %.1f\n", first,
           times[FLIGHT_FRAMES / 2], times[FLIGHT_FRAMES * 99 / 100], times[FLIGHT_FRAMES - 1]);
}

static void time_tier(const loam_world *world, loam_camera camera, loam_tier tier, int32_t samples,
                      void (*measure)(const rig *))
{
    loam_error error;
    loam_canvas_desc canvas = loam_canvas_defaults();
    canvas.width = 1920;
    canvas.height = 1080;
    canvas.samples = samples;
    canvas.opaque = true;
    rig set = {.canvas = loam_canvas_create(&canvas, &error), .camera = camera};
    require(set.canvas, &error);
    loam_renderer_desc desc = loam_renderer_defaults();
    desc.load = loam_canvas_get_loader(set.canvas);
    desc.tier = tier;
    set.renderer = loam_renderer_create(world, &desc, &error);
    require(set.renderer, &error);
    loam_gl_loader *load = desc.load;
    set.finish = GL(Finish);
    loam_canvas_choose_depth(set.canvas, &set.camera);
    printf("%s tier, %d samples a pixel, on %s\n", tier == LOAM_TIER_PHONE ? "Phone" : "Full", samples,
           loam_canvas_get_device(set.canvas));
    measure(&set);
    loam_renderer_destroy(set.renderer);
    loam_canvas_destroy(set.canvas);
}

int main(int count, char **words)
{
    const char *job = count == 9 ? words[1] : "";
    void (*measure)(const rig *) = strcmp(job, "passes") == 0   ? time_passes
                                   : strcmp(job, "frame") == 0  ? time_whole
                                   : strcmp(job, "flight") == 0 ? time_flight
                                                                : NULL;
    if (!measure) {
        fputs("Usage: loam-render-bench passes|frame|flight WORLD EYE_X EYE_Y EYE_Z LOOK_X LOOK_Y LOOK_Z\n", stderr);
        return 2;
    }
    loam_error error;
    loam_world *world = loam_world_open(words[2], NULL, &error);
    require(world, &error);
    loam_camera camera = loam_camera_defaults();
    camera.eye = (loam_vec3){strtod(words[3], NULL), strtod(words[4], NULL), strtod(words[5], NULL)};
    camera.look = (loam_vec3){strtod(words[6], NULL), strtod(words[7], NULL), strtod(words[8], NULL)};
    time_tier(world, camera, LOAM_TIER_FULL, 4, measure);
    if (measure == time_passes) {
        time_tier(world, camera, LOAM_TIER_FULL, 1, time_passes);
        time_tier(world, camera, LOAM_TIER_PHONE, 1, time_passes);
    }
    loam_world_destroy(world);
    return 0;
}
