// Running a tool over voxels, a row at a time. Each row comes with the target's signed distance field (SDF).
#pragma once

#include "tools/sample_rows.h"
#include "voxel/volume.h"

/// The narrow band: within this many voxels of the surface, densities decide its shape and its normals. Tools treat
/// them as an SDF there, and leave the rest alone.
#define NARROW_BAND_VOXELS 2.0

/// The same in metres.
static inline double narrow_band(const voxel_lattice *lattice)
{
    return NARROW_BAND_VOXELS * MAX(lattice->cell[0], lattice->cell[2]);
}

/// Up to MOST_CHUNK_SIDE samples along x.
typedef struct voxel_row {
    const voxel_lattice *lattice;
    int64_t x, y, z;
    int32_t count;
    const float *distances; ///< The target's SDF: metres outside its shape, and negative inside.
    float *densities;
    loam_layer_mix *paint; ///< May be NULL unless the edit asked for WITH_PAINT.
} voxel_row;

/// Edits one row. It may run on any thread. Neighbouring chunks each hold their shared samples, so a sample's result
/// must not depend on the row that it comes in.
typedef void voxel_row_kernel(const void *context, const voxel_row *row);

typedef struct voxel_row_edit {
    const tool_call *call;
    bool is_cube;    ///< A brush stands for a cube, and not for a ball.
    double margin;   ///< Metres beyond the target and its feather that the kernel may change.
    uint32_t extras; ///< WITH_PAINT, if the kernel writes paint.
    voxel_row_kernel *kernel;
    const void *context;
} voxel_row_edit;

/// Runs a kernel on each row of voxels that the target and the margin cover.
bool lm_edit_voxel_rows(const voxel_row_edit *edit, loam_error *error);

/// For a tool with its own voxel_kernel: a row of a tile. `distances` has room for MOST_CHUNK_SIDE.
voxel_row lm_voxel_tile_row(const tool_call *call, bool is_cube, const voxel_tile *tile, int32_t y, int32_t z,
                            float *distances);

/// The local box that a target may change, with its feather and `margin` more. Its sides may be infinite.
loam_box lm_target_box(const loam_target *target, double margin);

/// The target's falloff weight, as in lm_target_weights, for a value of its SDF.
static inline float weight_at(const loam_target *target, float distance)
{
    const float inside = (target->shape == LOAM_TARGET_RECT ? (float)target->feather : 0) - distance;
    return target->feather > 0 ? ease(inside / (float)target->feather) : inside >= 0 ? 1.0f : 0.0f;
}

/// The smooth tool's function for voxel terrain.
bool lm_smooth_voxels(const tool_call *call, loam_error *error);
