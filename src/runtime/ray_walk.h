// A ray against one terrain, in terrain-local space.
#pragma once

#include "runtime/surface.h"

/// The direction has unit length. Only hits from `near` to `far` count, and either may be infinite.
typedef struct local_ray {
    loam_vec3 origin, direction;
    double near, far;
} local_ray;

/// Less of a direction than this moves a ray by nothing that a double could show.
#define NEGLIGIBLE 1e-18

typedef struct local_hit {
    double distance;
    cell_place place; ///< On a heightfield.
    loam_vec3 normal; ///< On voxels.
} local_hit;

/// For a heightfield, and for voxels.
loam_status lm_walk_ray(reader *scope, const terrain *land, const local_ray *ray, local_hit *hit, loam_error *error);
loam_status lm_walk_voxels(reader *scope, const terrain *land, const local_ray *ray, local_hit *hit, loam_error *error);

static inline loam_status cast_on_terrain(reader *scope, const terrain *land, const local_ray *ray, local_hit *hit,
                                          loam_error *error)
{
    return (land->kind == &lm_voxel_kind ? lm_walk_voxels : lm_walk_ray)(scope, land, ray, hit, error);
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
/// needs more than is at hand has LOAM_FAILED, and is for lm_walk_ray to answer.
void lm_walk_rays(const terrain *land, const local_ray *rays, int32_t count, local_hit *hits, loam_status *statuses);

typedef struct tree_reader {
    const terrain *land;
    reader *scope; ///< With NULL, a walk that needs a chunk that is not in memory fails, and nothing is asked for.
    bool is_hasty; ///< No region is opened: where ranges are not at hand, that of the whole terrain will do.
    loam_error *error;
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
