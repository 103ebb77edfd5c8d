// Version 1's presets for voxel terrain: caves, arches and a sphere, each built as a tree of densities.
#pragma once

#include <loam/voxel.h>

#include "generate/density/density.h"

/// The generator's `voxel_shape`.
solid *lm_voxel_shape(const loam_allocator *allocator, const loam_voxel_desc *desc, const voxel_lattice *lattice,
                      loam_error *error);
