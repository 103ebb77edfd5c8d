// The generator as a pure function of position: any window of samples, alone, equals that part of the whole.
#pragma once

#include <loam/generate.h>
#include <loam/world.h>

#include "generate/v1/water_plan.h"

/// What a generator makes for a window, row by row with no padding.
typedef struct generated_ground {
    float *heights; ///< width x depth
    float *water;   ///< width x depth levels, LOAM_DRY where there is none. Need not be written without `has_water`.
    /// Every fourth sample of the window, both ends included: (width + 3) / 4 x (depth + 3) / 4.
    /// Need not be written without `has_drainage`.
    uint8_t *flow, *sediment;
    bool has_water, has_drainage;
} generated_ground;

typedef struct generator generator;

extern const char *const lm_shape_names[];

/// Works out the grid that checked settings ask for. Notes, such as a size rounded up, go to the log.
bool lm_generator_grid(const loam_generate_desc *desc, const loam_log *log, generator_grid *grid, loam_error *error);

/// `host` gives the allocator and jobs, and outlives the generator.
generator *lm_generator_create(const loam_generate_desc *desc, const loam_world_desc *host, loam_error *error);
void lm_generator_destroy(generator *maker);

/// Limits that no height passes.
void lm_generator_range(const generator *maker, float *low, float *high);

/// Makes samples (window.x + i, window.z + j) * 2^level. Above level 0 it may leave out detail too fine to be seen
/// there. The window may lie anywhere: bounded land repeats its edge, and a torus wraps.
/// Safe from any number of threads at once.
bool lm_generator_fill(generator *maker, int32_t level, loam_window window, generated_ground *ground,
                       loam_error *error);

/// Adds the rivers and lakes in and near a terrain-local area to a plan. Safe from any thread.
bool lm_generator_plan_waters(generator *maker, loam_rect area, water_plan *plan, loam_error *error);
