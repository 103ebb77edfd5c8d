// A ray against one heightfield, in terrain-local space.
#pragma once

#include "heightfield/query/surface.h"
#include "query/kind_queries.h"

/// The heightfield's kind_queries.cast_ray.
loam_status lm_walk_ray(query_context *query, const terrain *land, const local_ray *ray, local_hit *hit);

/// As lm_walk_ray for up to MOST_PACKET_RAYS together, with the same bits, within a reader. It loads nothing: a ray
/// that needs more than is at hand, or is given up, has LOAM_FAILED, and is for lm_walk_ray to answer.
void lm_walk_rays(const terrain *land, const local_ray *rays, int32_t count, local_hit *hits, loam_status *statuses);

typedef struct tree_reader {
    const terrain *land;
    query_context
        *query;    ///< With NULL, a walk that needs a chunk that is not in memory fails, and nothing is asked for.
    bool is_hasty; ///< No region is opened: where ranges are not at hand, that of the whole terrain will do.
} tree_reader;

/// Searches one level's tree for a ray that is not vertical. With LOAM_FAILED, the hit's distance is how far it got.
DECLARE_KERNEL(loam_status, lm_search_ray,
               (const tree_reader *tree, int32_t level, const local_ray *ray, local_hit *hit));

/// The same at full detail, for the rays with the given indices together. It loads nothing.
DECLARE_KERNEL(void, lm_search_rays,
               (const terrain *land, const local_ray *rays, const int32_t *indices, int32_t count, local_hit *hits,
                loam_status *statuses));

/// Looks at a few points of up to MOST_PACKET_RAYS rays of finite length. Their statuses come as LOAM_NO_GROUND, and
/// become LOAM_EXACT where that shows that they meet the ground. A ray of no length is left alone.
void lm_probe_lines(const terrain *land, const local_ray *rays, int32_t count, loam_status *statuses);
