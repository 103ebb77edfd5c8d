// What colliders are made from, and how a change in it is noticed.
#include <loam/loam.h>

#include "base/fields.h"
#include "base/hash.h"
#include "base/maths.h"
#include "runtime/collider_shapes.h"
#include "runtime/voxel_surface.h"
#include "terrain/appearance.h"
#include "terrain/look.h"
#include "terrain/physics.h"
#include "terrain/terrain.h"

void lm_collider_source_free(collider_source *source)
{
    if (source->biomes) {
        lm_release(&loam_world_get_desc(source->world)->allocator, source->biomes);
    }
    source->biomes = NULL;
    source->biome_count = 0;
}

static uint64_t with_region(uint64_t hash, const loam_biome_region *disc)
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
        source->settings_and_biomes = with_region(source->settings_and_biomes, &source->biomes[i]);
    }
    return count >= 0;
}

static void read_capsules(collider_source *source, const loam_properties *properties)
{
    source->has_capsules = false;
    for (int32_t i = 0; i < LOAM_MAX_SCATTER_RULES; i++) {
        const double *size = properties->scatter.rules[i].collider;
        const bool is_solid = properties->physics.scatter && source->info.kind == LOAM_KIND_HEIGHTFIELD &&
                              size[0] > 0 &&
                              loam_scatter_bound(source->world, source->terrain, i, (loam_vec2){1, 1}) > 0;
        source->capsules[i][0] = is_solid ? size[0] : 0;
        source->capsules[i][1] = is_solid ? size[1] : 0;
        source->has_capsules = source->has_capsules || is_solid;
    }
}

bool lm_collider_source_refresh(collider_source *source, loam_error *error)
{
    // The revision comes first, so that a change in between is looked at again.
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

static loam_window with_rim(loam_window window)
{
    return (loam_window){window.x - 1, window.z - 1, window.width + 2, window.depth + 2};
}

// The slots of a chunk's region, or NULL where it has none. False where they are yet to be read, and are asked for.
static bool peek_slots(const terrain *land, loam_chunk_key key, const region_slots **slots)
{
    *slots = open_slots_of(land, key);
    if (!*slots && key_map_find(land->regions, region_key_of(key))) {
        lm_stream_request(land->world, land->id, key);
        return false;
    }
    return true;
}

bool lm_collider_source_is_blank(const collider_source *source, loam_chunk_key key, bool *is_blank, loam_error *error)
{
    reader scope;
    const terrain *land = lm_reader_begin_on(&scope, source->world, source->terrain, error);
    if (!land) {
        return false;
    }
    probed_chunk found;
    scope.never_waits = !loam_stream_may_wait(source->world);
    const bool done = lm_probe_chunk(&scope, land, key, (height_range){-INFINITY, INFINITY}, &found, error);
    *is_blank = done && found.range.low > found.range.high;
    reader_end(&scope);
    return done;
}

// A mesh reads the chunks round its own too. Only what is written has to be waited for.
static bool voxels_are_ready(const collider_source *source, loam_chunk_key middle)
{
    reader scope;
    const terrain *land = lm_reader_begin_on(&scope, source->world, source->terrain, NULL);
    bool ready = land != NULL;
    for (int32_t i = 0; land && i < 27; i++) {
        const loam_chunk_key key = {middle.x + i % 3 - 1, middle.y + i / 9 - 1, middle.z + i / 3 % 3 - 1, 0};
        const region_slots *slots = NULL;
        ready = peek_slots(land, key, &slots) &&
                (!slots || !has_slot(slots->written, slot_of(key)) || lm_resident_chunk(land, key, NULL)) && ready;
    }
    if (land) {
        reader_end(&scope);
    }
    return ready;
}

bool lm_collider_source_is_ready(const collider_source *source, const chunk_place *place)
{
    if (loam_stream_may_wait(source->world)) {
        return true;
    }
    return source->info.kind == LOAM_KIND_VOXEL
               ? voxels_are_ready(source, place->key)
               : loam_window_is_ready(source->world, source->terrain, 0,
                                      source_needs_rim(source) ? with_rim(place->window) : place->window);
}

static bool hash_rim(const collider_source *source, loam_window inner, uint64_t *hash, loam_error *error)
{
    const loam_window all = with_rim(inner);
    const loam_window strips[] = {{all.x, all.z, all.width, 1},
                                  {all.x, all.z + all.depth - 1, all.width, 1},
                                  {all.x, all.z, 1, all.depth},
                                  {all.x + all.width - 1, all.z, 1, all.depth}};
    const loam_channel channels[] = {LOAM_CHANNEL_HEIGHT, LOAM_CHANNEL_HOLE, LOAM_CHANNEL_WATER};
    for (int32_t i = 0; i < COUNT_OF(strips) * COUNT_OF(channels); i++) {
        float samples[LOAM_CHUNK_CELLS + 3] = {0};
        if (!loam_read_samples(source->world, source->terrain, channels[i / COUNT_OF(strips)], 0,
                               strips[i % COUNT_OF(strips)], samples, error)) {
            return false;
        }
        *hash = lm_hash(samples, sizeof samples, *hash);
    }
    return true;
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

bool lm_collider_surroundings(const collider_source *source, const chunk_place *place, uint64_t *hash,
                              loam_error *error)
{
    *hash = source->settings;
    for (int32_t i = 0; i < source->biome_count; i++) {
        if (region_reaches(&source->info, &source->biomes[i], place->box)) {
            *hash = with_region(*hash, &source->biomes[i]);
        }
    }
    if (source->info.kind == LOAM_KIND_HEIGHTFIELD) {
        return !source_needs_rim(source) || hash_rim(source, place->window, hash, error);
    }
    uint64_t newest = 0;
    const bool done = lm_place_revision(source->world, source->terrain, &source->info, place->key,
                                        source_needs_rim(source), &newest, error);
    *hash = hash_mix(*hash, newest);
    return done;
}
