// Chunk bodies exist only near viewers and moving bodies, but a ray may go anywhere. So each terrain also has a proxy:
// one unbounded object that collides with nothing, and whose rays are answered by far_rays.c. This file keeps the list
// of proxies in step with the world's terrains.
#include <loam/loam.h>

#include "base/maths/maths.h"
#include "base/memory.h"
#include "physics/attachment.h"

#include <assert.h>

void lm_proxies_clear(loam_bullet *physics)
{
    while (physics->proxy_count > 0) {
        lm_engine_remove(physics->engine, physics->proxies[--physics->proxy_count].object);
    }
}

// Removing an object takes time in proportion to the pairs in the broadphase, so an object that is still right is kept.
static void place_proxy(loam_bullet *physics, size_t index, terrain_proxy wanted)
{
    assert(index <= physics->proxy_count && index < physics->proxy_capacity);
    terrain_proxy *held = &physics->proxies[index];
    if (index == physics->proxy_count) {
        *held = (terrain_proxy){0};
        physics->proxy_count++;
    }
    if (held->terrain.id != wanted.terrain.id || held->physics.collision_group != wanted.physics.collision_group ||
        held->physics.collision_mask != wanted.physics.collision_mask) {
        lm_engine_remove(physics->engine, held->object);
        held->object = physics->desc.far_rays ? lm_engine_add_proxy(physics->engine, &wanted) : NULL;
    }
    wanted.object = held->object;
    *held = wanted;
}

bool lm_proxies_refresh(loam_bullet *physics, loam_error *error)
{
    const int32_t room = loam_terrain_list(physics->world, NULL, 0);
    terrain_proxy *all =
        lm_reserve(physics->allocator, physics->proxies, &physics->proxy_capacity, (size_t)room, sizeof *all, error);
    physics->proxies = all ? all : physics->proxies;
    loam_terrain *terrains = all ? lm_allocate(physics->allocator, (size_t)room, sizeof *terrains, error) : NULL;
    if (!terrains) {
        return false;
    }
    const int32_t count = loam_terrain_list(physics->world, terrains, room);
    size_t kept = 0;
    loam_properties properties = loam_properties_defaults();
    loam_terrain_info info = loam_terrain_info_defaults();
    for (int32_t i = 0; i < MIN(count, room); i++) {
        if (loam_terrain_get_properties(physics->world, terrains[i], &properties, NULL) && properties.physics.enabled &&
            loam_terrain_get_info(physics->world, terrains[i], &info, NULL)) {
            const bool is_volume = info.kind == LOAM_KIND_VOXEL && !info.parent.id;
            place_proxy(physics, kept++,
                        (terrain_proxy){terrains[i], properties.physics, is_volume, info.revision, NULL});
        }
    }
    while (physics->proxy_count > kept) {
        lm_engine_remove(physics->engine, all[--physics->proxy_count].object);
    }
    lm_release(physics->allocator, terrains);
    return true;
}
