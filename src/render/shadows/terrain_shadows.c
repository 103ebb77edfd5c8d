// What a relief map's hills hide of the sky and of the sun.
#include "base/jobs.h"
#include "base/maths/window.h"
#include "base/memory.h"
#include "base/simd.h"
#include "render/shadows/occlusion_maps.h"

enum {
    LARGEST_SIDE = 1024,
    HORIZON_REACH = 18 ///< Texels.
};

// The channels of a texel.
enum {
    SHADOW_DEPTH, ///< How far above the ground the shadow reaches. Negative in the sun.
    SHADOW_BLUR,  ///< The depth over which it fades in.
    OPENNESS,
    HEIGHT
};

typedef struct openness_job {
    relief_map *map;
    loam_window part;
} openness_job;

static inline void raise_horizons(float *horizons, const float *here, const float *there, float scale, int x, int end)
{
    for (; x + LANES <= end; x += LANES) {
        const floats rise = (floats_load(there + x) - floats_load(here + x)) * scale;
        floats_store(horizons + x, floats_max(floats_load(horizons + x), rise));
    }
    for (; x < end; x++) {
        horizons[x] = MAX(horizons[x], (there[x] - here[x]) * scale);
    }
}

// The share of the sky that eight horizons leave, each judged from the ground at three distances.
static bool find_openness(void *context, int32_t index, loam_error *error)
{
    (void)error;
    static const int steps[8][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    static const int distances[] = {2, 6, HORIZON_REACH};
    const openness_job *job = context;
    const relief_map *map = job->map;
    const int side = map->grid.side, z = (int)job->part.z + index, first = (int)job->part.x, width = job->part.width;
    const float *here = map->heights + z * side + first;
    float hidden[LARGEST_SIDE + LANES], horizons[LARGEST_SIDE + LANES];
    memset(hidden, 0, (size_t)(width + LANES) * sizeof *hidden);
    for (int way = 0; way < 8; way++) {
        memset(horizons, 0, (size_t)(width + LANES) * sizeof *horizons);
        for (int i = 0; i < COUNT_OF(distances); i++) {
            const int across = steps[way][0] * distances[i], row = CLAMP(z + steps[way][1] * distances[i], 0, side - 1);
            const float *there = map->heights + row * side + first;
            const float scale = (float)(1 / (distances[i] * map->grid.spacing * (way & 1 ? sqrt(2) : 1)));
            raise_horizons(horizons, here, there + across, scale, MAX(-across - first, 0),
                           MIN(side - across - first, width));
        }
        for (int x = 0; x < width; x += LANES) {
            const floats rise = floats_load(horizons + x);
            floats_store(hidden + x, floats_load(hidden + x) + rise / floats_sqrt(1.0f + rise * rise));
        }
    }
    for (int x = 0; x < width; x++) {
        map->texels[z * side + first + x][OPENNESS] = half_bits(here[x] > RELIEF_VOID ? 1 - hidden[x] / 8 : 1);
        map->texels[z * side + first + x][HEIGHT] = half_bits(here[x]);
    }
    return true;
}

loam_window lm_relief_find_openness(relief_map *map, loam_window changed, const loam_job_hooks *jobs)
{
    openness_job job = {map, window_overlap(window_widened(changed, HORIZON_REACH), all_texels(map->grid))};
    lm_parallel_for(jobs, job.part.depth, find_openness, &job, NULL);
    return job.part;
}

// The shadow that comes into a map at its edge, from hills that only the wider map holds.
static float shadow_from_outside(const relief_map *map, const relief_map *wider, int index)
{
    if (!wider) {
        return RELIEF_VOID;
    }
    const relief_grid inner = map->grid, outer = wider->grid;
    const int row = index / inner.side;
    const int64_t x =
        floor_to_int((inner.corner.x + index % inner.side * inner.spacing - outer.corner.x) / outer.spacing + 0.5);
    const int64_t z = floor_to_int((inner.corner.z + row * inner.spacing - outer.corner.z) / outer.spacing + 0.5);
    if (x < 0 || z < 0 || x >= outer.side || z >= outer.side) {
        return RELIEF_VOID;
    }
    return wider->shadows[z * outer.side + x] + (float)(outer.corner.y - inner.corner.y);
}

/// A sweep across a map, away from the sun and a line at a time. Each shadow sinks as it goes.
typedef struct sweep {
    relief_map *map;
    const relief_map *wider;
    bool along_x; ///< From line to line.
    bool lines_run_back, texels_run_back;
    int first, line_stride, texel_stride;
    float drift, stride, sinking; ///< From one line to the next: texels aside, metres on, and metres down.
} sweep;

static sweep plan_sweep(relief_map *map, const relief_map *wider, loam_vec3 sun)
{
    const int side = map->grid.side;
    sweep way = {.map = map, .wider = wider, .along_x = fabs(sun.x) > fabs(sun.z)};
    const double major = way.along_x ? sun.x : sun.z, minor = way.along_x ? sun.z : sun.x;
    way.lines_run_back = major > 0;
    way.texels_run_back = minor > 0;
    way.line_stride = (way.along_x ? 1 : side) * (way.lines_run_back ? -1 : 1);
    way.texel_stride = (way.along_x ? side : 1) * (way.texels_run_back ? -1 : 1);
    way.first = (MAX(-way.line_stride, 0) + MAX(-way.texel_stride, 0)) * (side - 1);
    way.drift = (float)(fabs(minor) / MAX(fabs(major), 1e-9));
    way.stride = (float)map->grid.spacing * sqrtf(1 + way.drift * way.drift);
    way.sinking = way.stride * (float)(sun.y / MAX(hypot(sun.x, sun.z), 1e-3));
    return way;
}

// In a sweep's own terms, z counts the lines and x the texels along them.
static loam_window turned(loam_window part, bool swaps)
{
    return swaps ? (loam_window){part.z, part.x, part.depth, part.width} : part;
}

static loam_window mirrored(const sweep *way, loam_window part)
{
    const int side = way->map->grid.side;
    return (loam_window){way->texels_run_back ? side - part.x - part.width : part.x,
                         way->lines_run_back ? side - part.z - part.depth : part.z, part.width, part.depth};
}

// Returns whether the texel's shadow has changed.
static inline bool shade_texel(const sweep *way, int line, int index)
{
    relief_map *map = way->map;
    const int at = way->first + line * way->line_stride + index * way->texel_stride;
    float shadow = 0, distance = (float)map->grid.spacing * RELIEF_FINER * 8;
    if (line == 0 || index == 0) {
        shadow = shadow_from_outside(map, way->wider, at);
    } else {
        const int behind = at - way->line_stride, aside = behind - way->texel_stride;
        const float own = MAX(map->shadows[behind], map->heights[behind]);
        const float other = MAX(map->shadows[aside], map->heights[aside]);
        const bool by_void = MIN(own, other) <= RELIEF_VOID;
        shadow = (by_void ? MAX(own, other) : own + (other - own) * way->drift) - way->sinking;
        distance = map->distances[behind] + (map->distances[aside] - map->distances[behind]) * way->drift + way->stride;
    }
    const float height = map->heights[at], passed_on = shadow > height ? distance : 0;
    const bool has_changed = shadow != map->shadows[at] || passed_on != map->distances[at];
    map->shadows[at] = shadow;
    map->distances[at] = passed_on;
    map->texels[at][SHADOW_DEPTH] =
        half_bits(height <= RELIEF_VOID ? -way->stride : MAX(shadow - height, -way->stride));
    map->texels[at][SHADOW_BLUR] = half_bits(0.22f * way->stride + 0.012f * distance);
    return has_changed;
}

// A change is followed from line to line until it dies out.
loam_window lm_relief_cast_shadows(relief_map *map, loam_window changed, const relief_map *wider, loam_vec3 sun)
{
    const int side = map->grid.side;
    const sweep way = plan_sweep(map, wider, sun);
    const loam_window source = mirrored(&way, turned(changed, way.along_x));
    loam_window due = {0, 0, side, 1}, written = {0};
    for (int line = 0; line < side; line++) {
        const loam_window seeded = window_overlap(source, (loam_window){0, line, side, 1});
        due = window_joined(due, seeded);
        loam_window moved = shade_texel(&way, line, 0) ? (loam_window){0, line, 1, 1} : (loam_window){0};
        int least = side, most = -1;
        for (int index = (int)MAX(due.x, 1); index < MIN(due.x + due.width, side); index++) {
            if (shade_texel(&way, line, index)) {
                least = MIN(least, index);
                most = index;
            }
        }
        moved = window_joined(window_joined(moved, seeded), window_between(least, line, most + 1, line + 1));
        // Texels just after a change may have a new blur under the same shadow.
        written = window_joined(window_joined(written, moved), line > 0 ? due : (loam_window){0});
        due = moved.width > 0 ? (loam_window){moved.x, line + 1, moved.width + 1, 1} : moved;
    }
    return turned(mirrored(&way, window_overlap(written, all_texels(map->grid))), way.along_x);
}
