#include "collision/owned_collider.h"

#include <loam/world.h>

#include "base/fields/fields.h"
#include "base/maths/box.h"
#include "base/memory.h"
#include "world/properties/physics.h"

owned_collider *lm_collider_create(const collider_source *source, const chunk_footprint *footprint,
                                   loam_collider_shape shape, size_t array_size, loam_error *error)
{
    const loam_allocator *allocator = &loam_world_get_desc(source->world)->allocator;
    owned_collider *made = lm_allocate(allocator, 1, sizeof *made + array_size, error);
    if (made) {
        *made = (owned_collider){.collider = {.shape = shape,
                                              .terrain = source->terrain,
                                              .parent = source->info.parent,
                                              .key = footprint->key,
                                              .copy = footprint->copy,
                                              .transform = source->info.transform,
                                              .box = EMPTY_BOX,
                                              .physics = source->physics},
                                 .allocator = *allocator};
        loam_vec3 corner = footprint->box.min;
        corner.y = chunks_are_stacked(&source->info) ? corner.y : 0;
        made->collider.transform.position = loam_to_world(&source->info.transform, corner);
    }
    return made;
}

void loam_collider_destroy(loam_collider *collider)
{
    if (collider) {
        const loam_allocator allocator = ((owned_collider *)collider)->allocator;
        lm_release(&allocator, collider);
    }
}

static bool same_point(loam_vec3 a, loam_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

bool lm_colliders_equal(const owned_collider *first, const owned_collider *second)
{
    if (!first || !second) {
        return first == second;
    }
    const loam_transform *a = &first->collider.transform, *b = &second->collider.transform;
    return first->hash == second->hash && same_point(a->position, b->position) && same_point(a->x_axis, b->x_axis) &&
           same_point(a->z_axis, b->z_axis) &&
           lm_fields_equal(&lm_physics_fields, &first->collider.physics, &second->collider.physics);
}

uint8_t lm_dominant_layer(const loam_layer_mix corners[4])
{
    const uint8_t usual = corners[0].ids[0];
    if (corners[1].ids[0] == usual && corners[2].ids[0] == usual && corners[3].ids[0] == usual) {
        return usual;
    }
    int32_t weights[LOAM_MAX_LAYERS] = {0};
    uint8_t best = usual;
    for (int32_t i = 0; i < 16; i++) {
        const uint8_t id = corners[i / 4].ids[i % 4];
        weights[id] += corners[i / 4].weights[i % 4];
        best = weights[id] > weights[best] || (weights[id] == weights[best] && id < best) ? id : best;
    }
    return best;
}
