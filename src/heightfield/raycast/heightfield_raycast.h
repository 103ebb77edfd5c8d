// Ray casting against one heightfield, in terrain-local space.
//
// A ray is clipped to the terrain's box (ray_path.h), walks from tile to tile of the min/max tree (ray_tiles.h),
// descends each tile 4 x 4 boxes at a time (ray_nodes.h, ray_boxes.h), and is tested exactly against the cells that are
// left (ray_cell.h). ray_search_kernel.c takes those steps for one ray, and ray_wavefront_kernel.c for a packet.
#pragma once

#include "heightfield/query/surface.h"
#include "query/kind_queries.h"

/// The heightfield's kind_queries.cast_ray.
loam_status lm_heightfield_cast_ray(query_context *query, const terrain *land, const local_ray *ray, local_hit *hit);

/// Casts a packet of up to MOST_PACKET_RAYS, with the same bits as lm_heightfield_cast_ray. The caller must hold a
/// reader. It loads nothing: a ray that needs a chunk that is not in memory, or is given up, gets LOAM_FAILED and must
/// be cast again with lm_heightfield_cast_ray.
void lm_heightfield_cast_packet(const terrain *land, const local_ray *rays, int32_t count, local_hit *hits,
                                loam_status *statuses);

/// How a search reads the min/max tree and its chunks.
typedef struct tree_reader {
    const terrain *land;
    /// Where this is NULL, a search that needs a chunk that is not in memory fails without requesting it.
    query_context *query;
    /// The search opens no region file. Where a node's height range is not in memory, it uses the whole terrain's.
    bool opens_no_regions;
} tree_reader;

/// Searches one level's tree for a ray that is not vertical. With LOAM_FAILED, the hit's distance is how far it got.
DECLARE_KERNEL(loam_status, lm_search_ray,
               (const tree_reader *tree, int32_t level, const local_ray *ray, local_hit *hit));

/// Like lm_search_ray at full detail, for the rays with the given indices together. It loads nothing.
DECLARE_KERNEL(void, lm_search_rays,
               (const terrain *land, const local_ray *rays, const int32_t *indices, int32_t count, local_hit *hits,
                loam_status *statuses));

/// The heightfield's kind_queries.probe_lines. It compares a few points of up to MOST_PACKET_RAYS finite rays with the
/// ground, and changes a status from LOAM_NO_GROUND to LOAM_EXACT where they show that the ray meets it. A ray with an
/// empty range is left alone.
void lm_probe_lines(const terrain *land, const local_ray *rays, int32_t count, loam_status *statuses);
