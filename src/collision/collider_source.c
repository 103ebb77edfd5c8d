#include "collision/collider_source.h"

#include <loam/scatter.h>
#include <loam/stream.h>
#include <loam/world.h>

#include "base/fields/fields.h"
#include "base/hash.h"
#include "base/maths/maths.h"
#include "collision/kind_colliders.h"
#include "world/properties/appearance.h"
#include "world/properties/look.h"
#include "world/properties/physics.h"
#include "world/terrain.h"

void lm_collider_source_free(collider_source *source)
{
    if (source->biomes) {
        lm_release(&loam_world_get_desc(source->world)->allocator, source->biomes);
    }
    source->biomes = NULL;
    source->biome_count = 0;
}

static uint64_t hash_region(uint64_t hash, const loam_biome_region *disc)
{
    const double numbers[] = {disc->centre.x, disc->centre.z, disc->radius, disc->feather, disc->density};
    return lm_hash(numbers, sizeof numbers, lm_hash(disc->biome, strlen(disc->biome), hash));
}

static bool read_biomes(collider_source *source, loam_error *error)
{
    const int32_t room = loam_biome_list(source->world, source->terrain, NULL, 0, error);
    const loam_allocator *allocator = &loam_world_get_desc(source->world)->allocator;
    source->biomes = room < 0 ? NULL : lm_allocate(allocator, (size_t)room, sizeof *source->biomes, error);
    const int32_t count =
        source->biomes ? loam_biome_list(source->world, source->terrain, source->biomes, room, error) : -1;
    source->biome_count = CLAMP(count, 0, MAX(room, 0));
    for (int32_t i = 0; i < source->biome_count; i++) {
        source->settings_and_biomes = hash_region(source->settings_and_biomes, &source->biomes[i]);
    }
    return count >= 0;
}

static void read_capsules(collider_source *source, const loam_properties *properties)
{
    source->has_capsules = false;
    for (int32_t i = 0; i < LOAM_MAX_SCATTER_RULES; i++) {
        const double *size = properties->scatter.rules[i].collider;
        const bool is_solid = properties->physics.scatter && size[0] > 0 &&
                              loam_scatter_bound(source->world, source->terrain, i, (loam_vec2){1, 1}) > 0;
        source->capsules[i][0] = is_solid ? size[0] : 0;
        source->capsules[i][1] = is_solid ? size[1] : 0;
        source->has_capsules = source->has_capsules || is_solid;
    }
}

bool lm_collider_source_refresh(collider_source *source, loam_error *error)
{
    // The revision is read before the properties, so that a change between the two reads is noticed by the next
    // refresh.
    loam_terrain_info info = loam_terrain_info_defaults();
    loam_properties properties = loam_properties_defaults();
    if (!loam_terrain_get_info(source->world, source->terrain, &info, error)) {
        return false;
    }
    if (source->settings != 0 && info.revision == source->info.revision) {
        return true;
    }
    if (!loam_terrain_get_properties(source->world, source->terrain, &properties, error)) {
        return false;
    }
    lm_collider_source_free(source);
    source->info = info;
    source->kind = source->world->kinds[info.kind]->colliders;
    source->physics = properties.physics;
    read_capsules(source, &properties);
    uint64_t hash =
        lm_hash(&info.transform, sizeof info.transform, lm_fields_hash(&lm_physics_fields, &source->physics));
    if (source_needs_rim(source)) {
        hash = hash_mix(hash, lm_fields_hash(&lm_look_fields, &properties.look));
    }
    if (source->has_capsules) {
        hash = hash_mix(hash_mix(hash, properties.water.sea), lm_fields_hash(&lm_scatter_table, &properties.scatter));
    }
    source->settings_and_biomes = hash;
    const bool done = !source->has_capsules || read_biomes(source, error);
    source->settings = done ? hash | 1 : 0;
    return done;
}

bool lm_collider_source_is_ready(const collider_source *source, const chunk_footprint *footprint)
{
    return loam_stream_may_wait(source->world) || source->kind->is_ready(source, footprint);
}

static bool region_reaches(const loam_terrain_info *info, const loam_biome_region *disc, loam_box box)
{
    loam_vec2 offset = {disc->centre.x - (box.min.x + box.max.x) / 2, disc->centre.z - (box.min.z + box.max.z) / 2};
    if (info->domain == LOAM_DOMAIN_TORUS) {
        offset = (loam_vec2){remainder(offset.x, info->size.x), remainder(offset.z, info->size.z)};
    }
    const double reach = disc->radius + fmax(disc->feather, disc->radius);
    return fabs(offset.x) <= reach + (box.max.x - box.min.x) / 2 &&
           fabs(offset.z) <= reach + (box.max.z - box.min.z) / 2;
}

bool lm_collider_hash_surroundings(const collider_source *source, const chunk_footprint *footprint, uint64_t *hash,
                                   loam_error *error)
{
    *hash = source->settings;
    for (int32_t i = 0; i < source->biome_count; i++) {
        if (region_reaches(&source->info, &source->biomes[i], footprint->box)) {
            *hash = hash_region(*hash, &source->biomes[i]);
        }
    }
    return source->kind->hash_neighbours(source, footprint, hash, error);
}
