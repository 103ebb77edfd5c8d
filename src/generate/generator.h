// The terrain generator, whatever its version. It is a pure function of position: any window of samples, made alone,
// equals that part of the whole.
//
// A released version never changes its output, since saved games stand on it. Each version has a folder of its own,
// which nothing outside it includes. To add one, fill in a generator_version there, list it in versions.c, and raise
// LOAM_GENERATOR_VERSION.
#pragma once

#include <loam/voxel.h>
#include <loam/world.h>

#include "generate/density/density.h"
#include "generate/settings.h"
#include "generate/water_plan.h"

/// The caller's buffers for one window of samples, row by row with no padding.
typedef struct generated_ground {
    float *heights; ///< width x depth
    float *water;   ///< width x depth water levels, LOAM_DRY where there is none. Valid only with `has_water`.
    /// Every fourth sample of the window, both ends included: (width + 3) / 4 x (depth + 3) / 4.
    /// Valid only with `has_drainage`.
    uint8_t *flow, *sediment;
    bool has_water, has_drainage;
} generated_ground;

/// A generator that is set up for one terrain. Each version's own state starts with this.
typedef struct generator {
    const struct generator_version *version;
    float low, high; ///< No height lies outside these.
} generator;

/// The centre is terrain-local.
typedef void arena_visitor(void *context, loam_vec2 centre, double radius);

/// What a version implements. Unless a member says otherwise, the lm_generator_ function of its name describes it.
/// Settings have already passed lm_generator_settings_accept.
typedef struct generator_version {
    bool (*grid)(const loam_generate_desc *desc, const loam_log *log, generator_grid *grid, loam_error *error);
    /// Sets all of the generator but its `version`.
    generator *(*create)(const loam_generate_desc *desc, const loam_world_desc *host, loam_error *error);
    void (*destroy)(generator *maker);
    bool (*fill)(generator *maker, int32_t level, loam_window window, generated_ground *ground, loam_error *error);
    bool (*plan_waters)(generator *maker, loam_rect area, water_plan *plan, loam_error *error);
    bool (*visit_arenas)(const loam_generate_desc *desc, loam_rect area, arena_visitor *visit, void *context,
                         loam_error *error);
    /// The body of loam_shape_heights. The points have been checked.
    bool (*shape_heights)(const loam_generate_desc *desc, const loam_vec2 *points, size_t count, float *heights,
                          loam_error *error);
    /// Changes `properties`, which start at their original defaults, to the climate that suits the settings.
    /// `elevation` is that of the lowest plains above the sea.
    void (*set_climate)(const loam_generate_desc *desc, double elevation, const loam_fields *table,
                        loam_properties *properties);
    solid *(*voxel_shape)(const loam_allocator *allocator, const loam_voxel_desc *desc, const voxel_lattice *lattice,
                          loam_error *error);
} generator_version;

/// Version n is at index n - 1.
extern const generator_version *const lm_generator_versions[];

/// Checks settings, and works out the grid that they ask for. Notes, such as a size rounded up, go to the log.
bool lm_generator_grid(const loam_generate_desc *desc, const loam_log *log, generator_grid *grid, loam_error *error);

/// Checks the settings. `host` gives the allocator and jobs, and must outlive the generator.
generator *lm_generator_create(const loam_generate_desc *desc, const loam_world_desc *host, loam_error *error);

/// `maker` may be NULL.
void lm_generator_destroy(generator *maker);

/// Makes samples (window.x + i, window.z + j) * 2^level. Above level 0 it may leave out detail too fine to be seen
/// there. The window may lie anywhere: bounded land repeats its edge, and a torus wraps.
/// Safe from any number of threads at once.
bool lm_generator_fill(generator *maker, int32_t level, loam_window window, generated_ground *ground,
                       loam_error *error);

/// Adds the rivers and lakes in and near a terrain-local area to a plan. Free the plan even after a failure.
/// Safe from any thread.
bool lm_generator_plan_waters(generator *maker, loam_rect area, water_plan *plan, loam_error *error);

/// Visits the arenas whose centres lie in a terrain-local area, and some near it. The settings may name the caller's
/// functions without having them, as those of a finished terrain do.
bool lm_generator_visit_arenas(const loam_generate_desc *desc, loam_rect area, arena_visitor *visit, void *context,
                               loam_error *error);

/// Gives each of `properties` that is still at its default the value that suits checked settings: the ground cover,
/// vegetation and water of the shape, and the versions of layers and scatter that go with the generator's version.
/// `table` is the field table of the properties.
void lm_generator_apply_climate(const loam_generate_desc *desc, const loam_fields *table, loam_properties *properties);

/// The solid that the preset `shape` and the `seed` of checked settings stand for. One allocation, or NULL.
solid *lm_generator_voxel_shape(const loam_allocator *allocator, const loam_voxel_desc *desc,
                                const voxel_lattice *lattice, loam_error *error);
