// A heightfield's caves: the voxel terrain that goes with it, and the mouths where that has the ground.
//
// What was dug and the heights are the truth. The mouths, and the roof that each chunk of the caves carries, follow
// from those two, and each commit brings them up to date.
#pragma once

#include "voxel/volume.h"

/// The lattice of caves with voxels of about `cell` metres: each of the heightfield's cells is cut into k x k.
voxel_lattice lm_cave_lattice(const grid *shape, double cell);

/// The lattice with a given k, or the nearest that is allowed.
voxel_lattice lm_cave_lattice_of(const grid *shape, double division);

/// That k.
static inline int32_t cave_division(const terrain *parent, const terrain *caves)
{
    return (int32_t)(parent->grid.cell.x / caves->grid.cell.x + 0.5);
}

/// Adds empty caves to a heightfield that has none. The draft holds them. With an `id` of 0 they get the next.
terrain *lm_caves_add(draft *edit, terrain *parent, const voxel_lattice *lattice, uint32_t id, loam_error *error);

/// Checks that caves which have just been read fit their heightfield, and makes them known to it.
bool lm_caves_link(terrain *caves, loam_error *error);

/// The voxel kind's hook in each commit: all caves follow the draft's changes to their heightfields, and the reverse.
bool lm_caves_before_commit(draft *edit, loam_error *error);

/// The part of that which cuts mouths and copies roofs. With `is_gone` the mouths close.
bool lm_caves_stitch(draft *edit, terrain *parent, terrain *caves, bool is_gone, loam_error *error);

/// Digs in `caves` what the draft `source` has dug in `others`, which are caves of the same heightfield on another
/// lattice.
bool lm_caves_resample(draft *edit, terrain *caves, const draft *source, const terrain *others, loam_error *error);
