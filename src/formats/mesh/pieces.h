// The ways to cut a terrain into the pieces of an exported mesh. Each passes its pieces to lm_mesh_emit.
#pragma once

#include "formats/mesh/mesh_file.h"

// heightfield_pieces.c

bool lm_mesh_emit_full_detail(const mesh_file *file, loam_error *error);

/// A heightfield simplified to within the job's `max_error`.
bool lm_mesh_emit_simplified(const mesh_file *file, loam_error *error);

// lod_pieces.c

/// A heightfield at the levels of detail (LOD) that a viewer at the job's `eye` would see.
bool lm_mesh_emit_lod(const mesh_file *file, loam_error *error);

// voxel_pieces.c

bool lm_mesh_emit_voxels(const mesh_file *file, loam_error *error);
bool lm_mesh_emit_caves(const mesh_file *file, loam_terrain caves, loam_error *error);
