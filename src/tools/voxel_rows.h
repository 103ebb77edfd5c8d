// Running a tool over voxels, a row at a time.
#pragma once

#include "tools/sample_rows.h"
#include "voxel/volume.h"

/// Voxels from the surface within which densities shape it and its normals. Tools leave the rest alone.
#define SURFACE_BAND 2.0

static inline double band_of(const voxel_lattice *lattice)
{
    return SURFACE_BAND * MAX(lattice->cell[0], lattice->cell[2]);
}

/// Up to MOST_CHUNK_SIDE samples along x.
typedef struct voxel_row {
    const voxel_lattice *lattice;
    int64_t x, y, z;
    int32_t count;
    const float *distances; ///< Metres outside the target's shape.
    float *densities;
    loam_layer_mix *paint; ///< If it was asked for.
} voxel_row;

/// Like a voxel_kernel, it may run on any thread, and must treat a sample alike in whatever row it comes.
typedef void voxel_row_kernel(const void *context, const voxel_row *row);

typedef struct voxel_row_edit {
    const tool_call *call;
    bool is_cube;  ///< A brush's shape.
    double margin; ///< Metres beyond the target and its feather that it may change.
    uint32_t extras;
    voxel_row_kernel *kernel;
    const void *context;
} voxel_row_edit;

bool lm_edit_voxel_rows(const voxel_row_edit *sweep, loam_error *error);

/// For a tool with its own voxel_kernel: a row of a tile. `distances` has room for MOST_CHUNK_SIDE.
voxel_row lm_voxel_tile_row(const tool_call *call, bool is_cube, const voxel_tile *tile, int32_t y, int32_t z,
                            float *distances);

/// The local box that a target may change, with its feather and `margin` more. Its sides may be infinite.
loam_box lm_target_box(const loam_target *target, double margin);

/// Metres round a shape that is dug or built within which densities follow it.
double lm_shaping_margin(const terrain *land, const loam_target *target);

/// As lm_target_weights, at a distance outside the target's shape.
static inline float weight_at(const loam_target *target, float distance)
{
    const float inside = (target->shape == LOAM_TARGET_RECT ? (float)target->feather : 0) - distance;
    return target->feather > 0 ? ease(inside / (float)target->feather) : inside >= 0 ? 1.0f : 0.0f;
}

bool lm_smooth_voxels(const tool_call *call, loam_error *error);
