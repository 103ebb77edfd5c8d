#include "collision/scatter_capsules.h"

#include <loam/scatter.h>
#include <loam/world.h>

#include "base/hash.h"
#include "base/maths/box.h"
#include "base/memory.h"

#include <assert.h>

/// The instances in a chunk whose rules have a capsule, grouped by rule.
typedef struct instance_list {
    loam_instance *items;
    size_t count, capacity;
    size_t ends[LOAM_MAX_SCATTER_RULES]; ///< The index after each rule's last instance.
} instance_list;

static bool list_rule(const collider_source *source, loam_rect area, int32_t rule, instance_list *list,
                      loam_error *error)
{
    const loam_allocator *allocator = &loam_world_get_desc(source->world)->allocator;
    // Listing a second time is slow, so start with room for a typical forest.
    for (int64_t count = 256;;) {
        loam_instance *items =
            lm_reserve(allocator, list->items, &list->capacity, list->count + (size_t)count, sizeof *items, error);
        if (!items) {
            return false;
        }
        list->items = items;
        const int64_t room = (int64_t)(list->capacity - list->count);
        count = loam_scatter_list(source->world, source->terrain, rule, area, items + list->count, room, error);
        if (count <= room) {
            list->count += (size_t)MAX(count, 0);
            return count >= 0;
        }
    }
}

// `size` is the rule's radius and height. The capsule's axis starts at the instance's foot, so that the lower round end
// is underground and nothing can wedge beneath it.
static loam_capsule capsule_of(const loam_transform *frame, const loam_instance *instance, const double size[2])
{
    const double top = (size[1] - size[0]) * instance->scale;
    return (loam_capsule){loam_to_local(frame, vec3_add(instance->position, vec3_scale(instance->up, MIN(top, 0)))),
                          loam_to_local(frame, vec3_add(instance->position, vec3_scale(instance->up, top))),
                          size[0] * instance->scale};
}

static void fill_capsules(const collider_source *source, const instance_list *list, owned_collider *made)
{
    assert(list->ends[LOAM_MAX_SCATTER_RULES - 1] == list->count);
    loam_collider *collider = &made->collider;
    loam_capsule *capsules = (loam_capsule *)(made + 1);
    uint64_t *ids = (uint64_t *)(capsules + list->count);
    for (size_t rule = 0, i = 0; rule < LOAM_MAX_SCATTER_RULES; rule++) {
        for (; i < list->ends[rule]; i++) {
            const loam_capsule capsule = capsule_of(&collider->transform, &list->items[i], source->capsules[rule]);
            const loam_box box =
                box_widened(box_joined((loam_box){capsule.from, capsule.from}, capsule.to), capsule.radius);
            collider->box = box_joined(box_joined(collider->box, box.min), box.max);
            capsules[i] = capsule;
            ids[i] = list->items[i].id;
        }
    }
    collider->capsules = (loam_collider_capsules){.count = (uint32_t)list->count, .items = capsules, .instances = ids};
    made->hash = lm_hash(capsules, list->count * (sizeof *capsules + sizeof *ids), 0);
}

bool lm_collider_of_scatter(const collider_source *source, const chunk_footprint *footprint, owned_collider **made,
                            loam_error *error)
{
    const loam_rect area = {{footprint->box.min.x, footprint->box.min.z}, {footprint->box.max.x, footprint->box.max.z}};
    instance_list list = {0};
    bool done = true;
    for (int32_t rule = 0; done && rule < LOAM_MAX_SCATTER_RULES; rule++) {
        done = source->capsules[rule][0] == 0 || list_rule(source, area, rule, &list, error);
        list.ends[rule] = list.count;
    }
    *made = NULL;
    if (done && list.count > 0) {
        const size_t size = list.count * (sizeof(loam_capsule) + sizeof(uint64_t));
        *made = lm_collider_create(source, footprint, LOAM_COLLIDER_CAPSULES, size, error);
        done = *made != NULL;
    }
    if (*made) {
        fill_capsules(source, &list, *made);
    }
    lm_release(&loam_world_get_desc(source->world)->allocator, list.items);
    return done;
}
