// Pieces exist only near viewers and bodies, but a ray may go anywhere. So each terrain also has one object without
// bounds, which collides with nothing and answers rays from the terrain itself.
#include <loam/loam.h>

#include "base/maths/maths.h"
#include "base/memory.h"
#include "physics/attachment.h"

/// Metres from a piece's side within which the engine's rounding might let a ray slip by.
#define SEAM 0.01

static bool is_on_a_piece(const loam_bullet *physics, loam_terrain terrain, loam_vec3 point)
{
    const piece *pieces[MOST_NEAR];
    const int32_t count = lm_pieces_near(physics, (loam_interest){point, 0}, pieces);
    for (int32_t i = 0; i < count; i++) {
        const loam_collider *collider = pieces[i]->collider;
        const loam_vec3 local = loam_to_local(&collider->transform, point);
        const loam_box box = collider->box;
        if (collider->terrain.id == terrain.id && MIN(local.x - box.min.x, box.max.x - local.x) > SEAM &&
            MIN(local.z - box.min.z, box.max.z - local.z) > SEAM) {
            return true;
        }
    }
    return false;
}

bool lm_backdrop_cast(const loam_bullet *physics, loam_terrain terrain, loam_segment line, loam_hit *hit)
{
    const loam_vec3 span = vec3_subtract(line.to, line.from);
    const double length = vec3_length(span);
    if (!(length > 0 && isfinite(length)) || !loam_terrain_exists(physics->world, terrain)) {
        return false;
    }
    // A heightfield answers for its caves too, but they have a backdrop of their own.
    *hit = loam_cast_ray(physics->world, terrain, (loam_ray){line.from, span, length});
    return loam_has_ground(hit->status) && hit->terrain.id == terrain.id &&
           !is_on_a_piece(physics, terrain, hit->point);
}

void lm_backdrops_clear(loam_bullet *physics)
{
    while (physics->backdrop_count > 0) {
        lm_engine_remove(physics->engine, physics->backdrops[--physics->backdrop_count].object);
    }
}

// Removing an object costs as much as there are pairs in the broadphase, so one that is still right is kept.
static void place_backdrop(loam_bullet *physics, size_t index, backdrop wanted)
{
    backdrop *held = &physics->backdrops[index];
    if (index == physics->backdrop_count) {
        *held = (backdrop){0};
        physics->backdrop_count++;
    }
    if (held->terrain.id != wanted.terrain.id || held->physics.collision_group != wanted.physics.collision_group ||
        held->physics.collision_mask != wanted.physics.collision_mask) {
        lm_engine_remove(physics->engine, held->object);
        held->object = physics->desc.far_rays ? lm_engine_add_backdrop(physics->engine, &wanted) : NULL;
    }
    wanted.object = held->object;
    *held = wanted;
}

bool lm_backdrops_refresh(loam_bullet *physics, loam_error *error)
{
    const int32_t room = loam_terrain_list(physics->world, NULL, 0);
    backdrop *all = lm_reserve(physics->allocator, physics->backdrops, &physics->backdrop_capacity, (size_t)room,
                               sizeof *all, error);
    physics->backdrops = all ? all : physics->backdrops;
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
            place_backdrop(physics, kept++,
                           (backdrop){terrains[i], properties.physics, is_volume, info.revision, NULL});
        }
    }
    while (physics->backdrop_count > kept) {
        lm_engine_remove(physics->engine, all[--physics->backdrop_count].object);
    }
    lm_release(physics->allocator, terrains);
    return true;
}
