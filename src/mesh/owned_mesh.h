// The memory of a loam_mesh, and the first and last steps in making one by marching cubes (in isosurface.c).
#pragma once

#include <loam/voxel_mesh.h>

/// A mesh and its arrays, which follow this struct in one allocation.
typedef struct owned_mesh {
    loam_mesh mesh;
    loam_allocator allocator;
} owned_mesh;

bool lm_voxel_mesh_accept(const loam_voxel_mesh_desc *given, loam_voxel_mesh_desc *desc, loam_error *error);

/// An indexed mesh with the arrays that `desc` asks for, none of them filled.
loam_mesh *lm_marched_mesh_create(const loam_allocator *allocator, uint64_t vertices, uint64_t triangles,
                                  const loam_voxel_mesh_desc *desc, loam_error *error);

/// Completes a mesh that has its positions, normals and indices with the rest of what `desc` asks for. Returns that
/// mesh, or a new one that replaces it. On failure it frees the mesh and returns NULL.
loam_mesh *lm_marched_mesh_finish(loam_mesh *mesh, const loam_voxel_mesh_desc *desc, loam_error *error);
