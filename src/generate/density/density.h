// A solid: the density function of a volume, as a CSG tree of signed distance functions (SDFs) and noise. Density is
// negative in rock. A solid is a checked copy of a loam_density, prepared for one lattice.
//
// Saved volumes keep only this description and their edits, so what a part evaluates to must never change. New
// behaviour is a new type of part, or a new setting.
#pragma once

#include <loam/density.h>

#include "generate/density/voxel_lattice.h"
#include "generate/noise/noise.h"

#include <cJSON.h>

/// Voxels by which a box is grown, so that samples on its faces are rock and boxes that touch have no slit.
#define SOLID_SKIN 2e-4

typedef struct density_part {
    loam_density given; ///< The settings, with `first` and `second` set to NULL.
    struct density_part *first, *second;
    char function_name[LOAM_NAME_SIZE];
    double sine, cosine; ///< Of a box's rotation about y.
    loam_vec3 normal;    ///< A plane's unit normal.
    /// One voxel below a function's `bottom` and above its `top`, or NaN. Beyond these the density is kept at least as
    /// far from 0 as the point is from them. That gives bounds that hold in any CSG operation, and moves no surface.
    double floor, ceiling;
    /// The noise is read at sample indices, which are exact, so that a sample has the same bits in every box and at
    /// every level.
    noise_field noise[2];
} density_part;

typedef struct solid {
    voxel_lattice lattice;
    double surface;
    bool has_hollows;  ///< Something is subtracted.
    bool has_function; ///< Some of the density is the caller's.
    int32_t count;
    density_part parts[]; ///< The root is the first.
} solid;

/// Each returns one allocation, or NULL. `functions`, which may be NULL, has the functions that the JSON names.
solid *lm_solid_create(const loam_allocator *allocator, const loam_density *root, const voxel_lattice *lattice,
                       loam_error *error);
solid *lm_solid_from_json(const loam_allocator *allocator, const cJSON *root, const voxel_lattice *lattice,
                          const loam_function *functions, int32_t function_count, loam_error *error);

/// NULL when memory runs out.
cJSON *lm_solid_to_json(const solid *shape);
uint64_t lm_solid_hash(const solid *shape);

bool lm_density_check_normal(const loam_density *given, loam_error *error);

/// How many of `first` and `second` a type has.
static inline int32_t operand_count(loam_density_type type)
{
    return (type >= LOAM_DENSITY_ROUGHEN) + (type > LOAM_DENSITY_ROUGHEN);
}

/// Whether the surface may pass through a local box.
bool lm_solid_may_cross(const solid *shape, loam_box box);

/// Where samples go: rows along x, then z, then y.
typedef struct density_buffer {
    float *first;
    size_t row_pitch, layer_pitch;
} density_buffer;

/// Writes the densities minus `surface`. With `skips_subtraction`, nothing is subtracted from the solid. Allocates
/// nothing.
DECLARE_KERNEL(void, lm_solid_sample,
               (const solid *shape, const sample_box *box, bool skips_subtraction, density_buffer to));

/// Noise from -1 to 1 makes tunnels of about their radius when it is scaled by this many wavelengths.
#define TUNNEL_SCALE 0.75

/// The polynomial smooth minimum, which rounds the corner between two solids over `smoothness` metres.
static inline double smooth_min(double a, double b, double smoothness)
{
    const double overlap = smoothness - fabs(a - b);
    return (a < b ? a : b) - (overlap > 0 ? overlap * overlap / (4 * smoothness) : 0);
}
