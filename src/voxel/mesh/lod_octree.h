// Which chunks of a voxel terrain to show round some viewers: the leaves of an octree that splits where they are near.
#pragma once

#include "voxel/mesh/voxel_mesher.h"

enum {
    MOST_VOXEL_LEVELS = 24
};

typedef struct voxel_detail {
    const terrain *land;
    /// Metres within which a chunk gives way to its children of each level. Each exceeds the last by a chunk's
    /// diagonal, so leaves that touch differ by one level at most.
    double distances[MOST_VOXEL_LEVELS];
    double load_radius, unload_radius;
    const loam_vec3 *eyes; ///< Local.
    size_t eye_count;
    int32_t finest; ///< The level that is not split.
} voxel_detail;

/// All but the eyes and the finest level.
voxel_detail lm_voxel_detail(const terrain *land, const loam_voxel_stream_desc *desc);

/// From the nearest eye to a chunk.
double lm_distance_to_chunk(const voxel_detail *detail, loam_chunk_key key);

/// `finer` is as in a mesh_order.
typedef bool leaf_visitor(void *context, loam_chunk_key key, uint32_t finer, double distance, loam_error *error);

/// Visits the leaves within the unload radius. Those of caves are the written chunks of level 0.
bool lm_visit_leaves(const voxel_detail *detail, const loam_allocator *allocator, leaf_visitor *visit, void *context,
                     loam_error *error);
