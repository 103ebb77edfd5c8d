// A ray against one terrain, in terrain-local space.
#pragma once

#include "runtime/asking.h"
#include "runtime/surface.h"

/// The direction has unit length. Only hits from `near` to `far` count, and either may be infinite.
typedef struct local_ray {
    loam_vec3 origin, direction;
    double near, far;
} local_ray;

/// Less of a direction than this moves a ray by nothing that a double could show.
#define NEGLIGIBLE 1e-18

/// Whether a ray over ground with no end is followed for its whole range, and not just for LOAM_RAY_REACH cells.
static inline bool is_followed_to_its_end(const local_ray *ray, double cells_a_metre)
{
    return (ray->far - ray->near) * cells_a_metre <= LOAM_LONGEST_RAY;
}

typedef struct local_hit {
    double distance;  ///< With LOAM_GAVE_UP, how far the ray was followed.
    cell_place place; ///< On a heightfield.
    loam_vec3 normal; ///< On voxels.
} local_hit;

/// For a heightfield, and for voxels. They call asking_renew as they go, and leave any error in `ask`.
loam_status lm_walk_ray(asking *ask, const terrain *land, const local_ray *ray, local_hit *hit);
loam_status lm_walk_voxels(asking *ask, const terrain *land, const local_ray *ray, local_hit *hit);

static inline loam_status cast_on_terrain(asking *ask, const terrain *land, const local_ray *ray, local_hit *hit)
{
    return (land->kind == &lm_voxel_kind ? lm_walk_voxels : lm_walk_ray)(ask, land, ray, hit);
}

/// The unit normal of the triangle that was hit.
static inline loam_vec3 hit_normal(const terrain *land, const local_hit *hit)
{
    return hit->place.ground ? face_normal(&land->grid, &hit->place) : hit->normal;
}

enum {
    MOST_WALKS = 256
};

/// As lm_walk_ray for up to MOST_WALKS together, with the same bits, within a reader. It loads nothing: a ray that
/// needs more than is at hand, or is given up, has LOAM_FAILED, and is for lm_walk_ray to answer.
void lm_walk_rays(const terrain *land, const local_ray *rays, int32_t count, local_hit *hits, loam_status *statuses);

typedef struct tree_reader {
    const terrain *land;
    asking *ask;   ///< With NULL, a walk that needs a chunk that is not in memory fails, and nothing is asked for.
    bool is_hasty; ///< No region is opened: where ranges are not at hand, that of the whole terrain will do.
} tree_reader;

/// Searches one level's tree for a ray that is not vertical. With LOAM_FAILED, the hit's distance is how far it got.
DECLARE_KERNEL(loam_status, lm_search_ray,
               (const tree_reader *tree, int32_t level, const local_ray *ray, local_hit *hit));

/// The same at full detail, for the rays with the given indices together. It loads nothing.
DECLARE_KERNEL(void, lm_search_rays,
               (const terrain *land, const local_ray *rays, const int32_t *indices, int32_t count, local_hit *hits,
                loam_status *statuses));

/// Looks at a few points of up to MOST_WALKS rays of finite length. Their statuses come as LOAM_NO_GROUND, and become
/// LOAM_EXACT where that shows that they meet the ground. A ray of no length is left alone.
void lm_probe_lines(const terrain *land, const local_ray *rays, int32_t count, loam_status *statuses);

static inline local_ray ray_to_local(const placement *placed, loam_vec3 origin, loam_vec3 direction)
{
    const loam_transform *transform = &placed->transform;
    const loam_vec3 offset = vec3_subtract(origin, transform->position);
    if (placed->is_turned) {
        return (local_ray){direction_to_local(transform, offset), direction_to_local(transform, direction), 0, 0};
    }
    return (local_ray){offset, direction, 0, 0};
}
