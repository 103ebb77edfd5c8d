// Meshing a voxel chunk by marching cubes, with scratch memory that is reused from chunk to chunk.
#pragma once

#include "mesh/owned_mesh.h"
#include "voxel/surface/voxel_block.h"

/// The bit for the neighbour that lies so many chunks away along each axis, from -1 to 1.
static inline uint32_t neighbour_bit(int32_t x, int32_t y, int32_t z)
{
    return 1u << (x + 1 + 3 * (y + 1) + 9 * (z + 1));
}

/// Start with all but the allocator zeroed. A mesher serves terrains of one chunk size, and one thread at a time.
typedef struct voxel_mesher {
    const loam_allocator *allocator;
    voxel_block block;
    march_scratch scratch;
    uint64_t *skipped; ///< A bit for each cell that marching cubes must leave out.
    float *fine;       ///< The next finer level's samples, on the sides that meet it.
    /// The vertex on each fine edge. It is never cleared, so an entry is checked before use.
    uint32_t *fine_numbers;
    voxel_vertex *vertices;
    uint32_t *indices;
    size_t vertex_count, vertex_capacity, index_count, index_capacity;
} voxel_mesher;

void lm_mesher_free(voxel_mesher *mesher);

/// Makes room for that many more vertices and triangles.
bool lm_mesher_reserve(voxel_mesher *mesher, size_t vertices, size_t triangles, loam_error *error);

typedef struct mesh_request {
    const terrain *land;
    loam_chunk_key key;
    /// The neighbour_bit of each neighbour, across a face or an edge, that is shown one LOD finer.
    uint32_t finer;
    const loam_voxel_mesh_desc *desc;
    const loam_allocator *allocator; ///< For the mesh.
} mesh_request;

enum {
    CHUNK_FACES = 6
};

typedef struct meshed_chunk {
    loam_mesh *mesh;  ///< NULL where it has no triangles.
    bool was_marched; ///< Its range did not rule out a surface, so it counts as a build.
    /// For caves: part of the mesh is so near open ground that its shading depends on the heightfield.
    bool has_ground;
    /// Hashes of the apron, the samples just beyond each face, on which the normals depend. The order is -x, +x, -y and
    /// so on.
    uint64_t apron_hashes[CHUNK_FACES];
} meshed_chunk;

bool lm_mesh_chunk(voxel_mesher *mesher, const mesh_request *request, meshed_chunk *result, loam_error *error);

/// Hashes the apron at one face, as the ground is now.
bool lm_hash_apron_face(const terrain *land, loam_chunk_key key, int32_t face, uint64_t *hash, loam_error *error);

/// The first step for transition cells: reads the finer samples, and marks the cells that touch any as skipped.
bool lm_transitions_begin(voxel_mesher *mesher, uint32_t finer, loam_error *error);

/// The second step: adds the triangles of the transition cells, once the other cells have been marched.
bool lm_transitions_fill(voxel_mesher *mesher, uint32_t finer, loam_error *error);
