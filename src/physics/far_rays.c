// Answering the Bullet rays that reach a terrain proxy, by casting them against the terrain itself.
#include <loam/loam.h>

#include "base/maths/maths.h"
#include "physics/attachment.h"
#include "physics/engine/callbacks.h"

/// Metres from a chunk body's side within which Bullet's rounding might let a ray slip past it.
#define SEAM 0.01

static bool is_on_chunk_body(const loam_bullet *physics, loam_terrain terrain, loam_vec3 point)
{
    const chunk_body *chunks[MOST_NEAR];
    const int32_t count = lm_chunk_bodies_near(physics, (loam_interest){point, 0}, chunks);
    for (int32_t i = 0; i < count; i++) {
        const loam_collider *collider = chunks[i]->collider;
        const loam_vec3 local = loam_to_local(&collider->transform, point);
        const loam_box box = collider->box;
        if (collider->terrain.id == terrain.id && MIN(local.x - box.min.x, box.max.x - local.x) > SEAM &&
            MIN(local.z - box.min.z, box.max.z - local.z) > SEAM) {
            return true;
        }
    }
    return false;
}

bool lm_far_ray_cast(const loam_bullet *physics, loam_terrain terrain, loam_segment line, loam_hit *hit)
{
    const loam_vec3 span = vec3_subtract(line.to, line.from);
    const double length = vec3_length(span);
    if (!(length > 0 && isfinite(length)) || !loam_terrain_exists(physics->world, terrain)) {
        return false;
    }
    // A ray against a heightfield also hits its caves. Those hits are left to the caves' own proxy.
    *hit = loam_cast_ray(physics->world, terrain, (loam_ray){line.from, span, length});
    return loam_has_ground(hit->status) && hit->terrain.id == terrain.id &&
           !is_on_chunk_body(physics, terrain, hit->point);
}
