// The memory of a loam_mesh, which is one allocation, and the last steps in making one by marching cubes.
#pragma once

#include <loam/voxel_mesh.h>

typedef struct owned_mesh {
    loam_mesh mesh;
    loam_allocator allocator;
} owned_mesh;

bool lm_voxel_mesh_accept(const loam_voxel_mesh_desc *given, loam_voxel_mesh_desc *desc, loam_error *error);

/// An indexed mesh with the arrays that `desc` asks for, none of them filled.
loam_mesh *lm_marched_mesh_create(const loam_allocator *allocator, uint64_t vertices, uint64_t triangles,
                                  const loam_voxel_mesh_desc *desc, loam_error *error);

/// Gives a mesh with positions, normals and indices the rest of what `desc` asks for. Returns it, or another in its
/// place; or frees it and returns NULL.
loam_mesh *lm_marched_mesh_finish(loam_mesh *mesh, const loam_voxel_mesh_desc *desc, loam_error *error);
