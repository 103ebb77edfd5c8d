// A block is a copy of the samples in and round part of one voxel chunk. Meshing and queries both use it to shade
// points on the surface, which gives them their normals and layers.
#pragma once

#include "mesh/marching_cubes.h"
#include "voxel/volume.h"

/// A vertex that lies more metres than this under open ground does not depend on that ground.
#define BURIED_DEPTH 4.0

typedef struct voxel_vertex {
    float position[3]; ///< In cells from the chunk's first sample.
    float normal[3];
    loam_layer_mix layers;
    float depth;     ///< Metres under open ground.
    uint32_t number; ///< Its index in the finished mesh.
} voxel_vertex;

/// The caller provides `densities`, `hollowed` and `paint`, each with room for the box.
typedef struct voxel_block {
    const terrain *land;
    loam_chunk_key key;
    sample_box box; ///< Within the chunk's apron.
    float *densities, *hollowed;
    loam_layer_mix *paint;
    int32_t flags; ///< From lm_voxels_read.
    bool has_roof;
    cave_roof roof;
} voxel_block;

/// Reads the box's densities and paint. For caves the densities are combined with the roof.
bool lm_block_read(voxel_block *block, loam_error *error);

/// A box of densities as input for marching cubes. Its outermost samples serve only for gradients. Positions come out
/// in cells.
march_grid lm_march_grid_of(const voxel_lattice *lattice, const sample_box *box, const float *densities);

/// Shades vertices inside the box. Those on a heightfield's ground take its normals, and all get the layers that `desc`
/// asks for.
bool lm_block_shade(const voxel_block *block, const loam_voxel_mesh_desc *desc, voxel_vertex *vertices, size_t count,
                    loam_error *error);

/// The smooth normal at a local point of the full-detail surface, and its layers if `with_layers`.
bool lm_shade_point(const terrain *land, loam_vec3 local, bool with_layers, voxel_vertex *vertex, loam_error *error);

/// Finds a local point's level 0 chunk, and its position there in cells. Returns false beyond the reach of any volume.
bool lm_locate_voxel(const voxel_lattice *lattice, loam_vec3 local, loam_chunk_key *key, double place[3]);

/// Trilinear interpolation: the eight samples round a position in a block, and their weights.
typedef struct cell_blend {
    int32_t indices[8];
    float shares[8];
} cell_blend;

static inline cell_blend blend_at(const voxel_block *block, const float place[3])
{
    const sample_box *box = &block->box;
    const sample_box own = chunk_box(&block->land->grid.lattice, block->key, 0);
    const int32_t strides[3] = {1, box->count[0] * box->count[2], box->count[0]};
    float rest[3];
    int32_t first = 0;
    for (int32_t axis = 0; axis < 3; axis++) {
        const float within = place[axis] + (float)(own.first[axis] - box->first[axis]);
        const int32_t cell = CLAMP((int32_t)within, 0, box->count[axis] - 2);
        rest[axis] = within - (float)cell;
        first += cell * strides[axis];
    }
    cell_blend blend;
    for (int32_t i = 0; i < 8; i++) {
        blend.indices[i] = first + (i & 1) + (i >> 1 & 1) * strides[2] + (i >> 2) * strides[1];
        blend.shares[i] =
            (i & 1 ? rest[0] : 1 - rest[0]) * (i & 2 ? rest[2] : 1 - rest[2]) * (i & 4 ? rest[1] : 1 - rest[1]);
    }
    return blend;
}
