// Horizon-based ambient occlusion of an occlusion map's heights: how much of the sky the surrounding ground hides.
#include "base/jobs.h"
#include "base/maths/window.h"
#include "base/memory.h"
#include "base/simd.h"
#include "render/shadows/occlusion_map.h"

#include <assert.h>

enum {
    LARGEST_SIDE = 1024,
    HORIZON_REACH = 18 ///< Texels to the farthest ground that is looked at.
};

typedef struct openness_job {
    occlusion_map *map;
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

// Computes one row. In each of eight directions it finds the horizon from the ground at three distances, and stores the
// share of the sky that those horizons leave open.
static bool find_openness(void *context, int32_t index, loam_error *error)
{
    (void)error;
    static const int steps[8][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    static const int distances[] = {2, 6, HORIZON_REACH};
    const openness_job *job = context;
    const occlusion_map *map = job->map;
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
        map->texels[z * side + first + x][OPENNESS] = half_bits(here[x] > NO_GROUND ? 1 - hidden[x] / 8 : 1);
        map->texels[z * side + first + x][GROUND_HEIGHT] = half_bits(here[x]);
    }
    return true;
}

loam_window lm_ambient_occlusion_update(occlusion_map *map, loam_window changed, const loam_job_hooks *jobs)
{
    assert(map->grid.side <= LARGEST_SIDE);
    openness_job job = {map, window_overlap(window_widened(changed, HORIZON_REACH), all_texels(map->grid))};
    lm_parallel_for(jobs, job.part.depth, find_openness, &job, NULL);
    return job.part;
}
