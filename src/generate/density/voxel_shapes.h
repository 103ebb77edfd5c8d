// The ready-made shapes of voxel terrain.
#pragma once

#include <loam/voxel.h>

#include "generate/density/density.h"

/// One allocation, or NULL. It is saved as the description that it is, so a shape may change between releases.
solid *lm_voxel_shape(const loam_allocator *allocator, loam_voxel_shape shape, uint32_t seed,
                      const voxel_lattice *lattice, loam_error *error);
