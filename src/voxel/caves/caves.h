// A heightfield's caves: a child voxel terrain that holds what was dug under it.
//
// Only the heights and what was dug are original data. Two things are derived from them, and each commit brings both up
// to date. A mouth is a hole in the heightfield where digging has come near the ground, and in which the caves show the
// ground instead. A roof is the copy of the ground that each chunk of the caves carries.
#pragma once

#include "voxel/volume.h"

/// The lattice for caves with voxels of about `cell` metres. Each of the heightfield's cells is divided into k x k
/// voxels, and k is called the division.
voxel_lattice lm_cave_lattice(const grid *shape, double cell);

/// The lattice with a given division, or with the nearest that is allowed.
voxel_lattice lm_cave_lattice_of(const grid *shape, double division);

/// The division of existing caves.
static inline int32_t cave_division(const terrain *parent, const terrain *caves)
{
    return (int32_t)(parent->grid.cell.x / caves->grid.cell.x + 0.5);
}

/// Adds empty caves to a heightfield that has none. The draft holds the reference to them. An `id` of 0 stands for the
/// next free one.
terrain *lm_caves_add(draft *edit, terrain *parent, const voxel_lattice *lattice, uint32_t id, loam_error *error);

/// Checks that caves which have just been loaded fit their heightfield, and sets its `child_id`.
bool lm_caves_link(terrain *caves, loam_error *error);

/// The voxel kind's hook in each commit. Caves take on their heightfield's properties, are removed with it, and are
/// stitched to it wherever either has changed.
bool lm_caves_before_commit(draft *edit, loam_error *error);

/// Brings the mouths and roofs up to date where the draft changes either terrain. With `is_gone` all mouths close.
bool lm_caves_stitch(draft *edit, terrain *parent, terrain *caves, bool is_gone, loam_error *error);

/// Digs in `caves` what the draft `source` has dug in `others`, which are caves of the same heightfield on another
/// lattice.
bool lm_caves_resample(draft *edit, terrain *caves, const draft *source, const terrain *others, loam_error *error);
