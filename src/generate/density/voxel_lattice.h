// The lattice of a volume, and boxes of its samples.
#pragma once

#include <stdint.h>

/// Where a volume's samples lie. Arrays go x, y, z.
typedef struct voxel_lattice {
    int32_t cells[3]; ///< Zero where it is endless.
    int32_t chunk_cells;
    double cell[3], corner[3];
} voxel_lattice;

/// A box of the samples of one level.
typedef struct sample_box {
    int64_t first[3];
    int32_t count[3];
    int32_t level;
} sample_box;

static inline int32_t box_samples(const sample_box *box)
{
    return box->count[0] * box->count[1] * box->count[2];
}

/// The local coordinate of a level 0 sample along one axis.
static inline double lattice_place(const voxel_lattice *lattice, int32_t axis, int64_t index)
{
    return lattice->corner[axis] + (double)index * lattice->cell[axis];
}

/// The level 0 index, along one axis, of a box's sample `i`.
static inline int64_t box_index(const sample_box *box, int32_t axis, int32_t i)
{
    return (box->first[axis] + i) * ((int64_t)1 << box->level);
}
