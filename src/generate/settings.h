// The settings that all versions of the generator share: their field table, the checks between them, and their grid.
// What "auto" comes to for each setting is decided by each version.
#pragma once

#include <loam/generate.h>

#include <math.h>

/// Where a generator's samples lie. Sample (x, z) is at corner + (x, z) * cell, in terrain-local metres.
typedef struct generator_grid {
    loam_domain domain;
    loam_extent cells; ///< Zero on endless land. A torus repeats after this many samples.
    double cell;
    loam_vec2 corner;
} generator_grid;

/// By loam_shape, with a NULL at the end.
extern const char *const lm_shape_names[];

/// Copies a caller's settings over the defaults, and makes the checks that hold for every version.
bool lm_generator_settings_accept(const loam_generate_desc *given, loam_generate_desc *desc, loam_error *error);

/// Works out the grid of checked settings. `default_cell` is used where they give neither a cell nor a number of
/// samples. A size that is rounded up is noted in the log.
bool lm_generator_settings_grid(const loam_generate_desc *desc, double default_cell, const loam_log *log,
                                generator_grid *grid, loam_error *error);

/// A setting's value, or `otherwise` where it is "auto".
static inline double given_or(double value, double otherwise)
{
    return isnan(value) ? otherwise : value;
}
