// Finding the chunk bodies round a point, which Bullet's callbacks need as well as the update.
#include "base/maths/maths.h"
#include "base/memory.h"
#include "physics/attachment.h"

int32_t lm_chunk_bodies_near(const loam_bullet *physics, loam_interest ball, const chunk_body *chunks[MOST_NEAR])
{
    int32_t ids[2 * MOST_NEAR];
    const int32_t found = loam_colliders_list_near(physics->colliders, ball, ids, COUNT_OF(ids));
    int32_t count = 0;
    for (int32_t i = 0; i < MIN(found, COUNT_OF(ids)) && count < MOST_NEAR; i++) {
        const chunk_body *each = (size_t)ids[i] < physics->chunk_count ? physics->chunks[ids[i]] : NULL;
        if (each && each->collider->shape != LOAM_COLLIDER_CAPSULES) {
            chunks[count++] = each;
        }
    }
    return count;
}
