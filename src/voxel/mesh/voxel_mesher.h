// Meshing one voxel chunk, with scratch memory that serves any number of them in turn.
#pragma once

#include "mesh/owned_mesh.h"
#include "voxel/surface/voxel_block.h"

/// The bit for the neighbour that lies so many chunks away along each axis, from -1 to 1.
static inline uint32_t neighbour_bit(int32_t x, int32_t y, int32_t z)
{
    return 1u << (x + 1 + 3 * (y + 1) + 9 * (z + 1));
}

/// Start from zero but for the allocator. It is for terrains of one chunk size, and one thread at a time.
typedef struct voxel_mesher {
    const loam_allocator *allocator;
    voxel_block block;
    march_scratch room;
    uint64_t *skipped;
    float *fine;            ///< The next level's samples, on the sides that meet it.
    uint32_t *fine_numbers; ///< As room.numbers, though what an earlier chunk left is never cleared.
    voxel_vertex *vertices;
    uint32_t *indices;
    size_t vertex_count, vertex_capacity, index_count, index_capacity;
} voxel_mesher;

void lm_mesher_free(voxel_mesher *mesher);

/// Makes room for that many more.
bool lm_mesher_reserve(voxel_mesher *mesher, size_t vertices, size_t triangles, loam_error *error);

typedef struct mesh_order {
    const terrain *land;
    loam_chunk_key key;
    uint32_t finer; ///< A neighbour_bit for each, across a face or an edge, that is shown a level finer.
    const loam_voxel_mesh_desc *desc;
    const loam_allocator *allocator; ///< For the mesh.
} mesh_order;

enum {
    CHUNK_FACES = 6
};

typedef struct meshed_chunk {
    loam_mesh *mesh;  ///< NULL where it has no triangles.
    bool was_marched; ///< Its bounds did not rule a surface out.
    bool has_ground;  ///< Of caves: some of it is so near the open ground as to depend on it.
    /// Hashes of the samples just beyond each face, which its normals depend on. Faces go -x, +x, -y and so on.
    uint64_t rims[CHUNK_FACES];
} meshed_chunk;

bool lm_mesh_chunk(voxel_mesher *mesher, const mesh_order *order, meshed_chunk *result, loam_error *error);

/// One of those hashes, as the ground is now.
bool lm_read_rim(const terrain *land, loam_chunk_key key, int32_t face, uint64_t *hash, loam_error *error);

/// Reads the finer samples, and marks the cells that have any as skipped.
bool lm_transitions_begin(voxel_mesher *mesher, uint32_t finer, loam_error *error);

/// Adds the triangles of those cells, once the others have been marched.
bool lm_transitions_fill(voxel_mesher *mesher, uint32_t finer, loam_error *error);
