// LOD selection for voxel terrain. The chunks to show are the leaves of an octree whose nodes split near the viewers.
#pragma once

#include "voxel/mesh/voxel_mesher.h"

enum {
    MOST_VOXEL_LEVELS = 24
};

typedef struct lod_octree {
    const terrain *land;
    /// Within distances[n] metres of a viewer, a chunk of level n + 1 is split. Each distance exceeds the last by at
    /// least a chunk's diagonal, so leaves that touch differ by one level at most.
    double distances[MOST_VOXEL_LEVELS];
    double load_radius, unload_radius;
    const loam_vec3 *eyes; ///< The viewers' local positions.
    size_t eye_count;
    int32_t finest; ///< Chunks of this level are not split.
} lod_octree;

/// An octree with a stream's settings. The caller sets `eyes`, `eye_count` and `finest`.
lod_octree lm_lod_octree(const terrain *land, const loam_voxel_stream_desc *desc);

/// The distance from the nearest viewer to a chunk.
double lm_distance_to_chunk(const lod_octree *octree, loam_chunk_key key);

/// `finer` is as in a mesh_request.
typedef bool leaf_visitor(void *context, loam_chunk_key key, uint32_t finer, double distance, loam_error *error);

/// Visits the leaves within the unload radius. Caves have no LOD, so their leaves are their written level 0 chunks.
bool lm_visit_leaves(const lod_octree *octree, const loam_allocator *allocator, leaf_visitor *visit, void *context,
                     loam_error *error);
