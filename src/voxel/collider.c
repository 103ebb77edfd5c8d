// Voxel terrain's colliders: the triangles of its full-detail meshes.
#include "base/hash.h"
#include "base/maths/box.h"
#include "voxel/query/voxel_surface.h"
#include "voxel/voxel_kind.h"

#include <string.h>

static void fill_triangles(const loam_mesh *mesh, size_t size, owned_collider *made)
{
    float *positions = (float *)(made + 1);
    uint32_t *indices = (uint32_t *)(positions + 3 * (size_t)mesh->vertex_count);
    uint8_t *layers = mesh->layers ? (uint8_t *)(indices + 3 * (size_t)mesh->triangle_count) : NULL;
    memcpy(positions, mesh->positions, 3 * sizeof(float) * mesh->vertex_count);
    memcpy(indices, mesh->indices, 3 * sizeof(uint32_t) * mesh->triangle_count);
    for (const float *at = positions; at < (float *)indices; at += 3) {
        made->collider.box = box_joined(made->collider.box, (loam_vec3){at[0], at[1], at[2]});
    }
    for (size_t i = 0; layers && i < mesh->triangle_count; i++) {
        const uint32_t *corners = indices + 3 * i;
        layers[i] = lm_dominant_layer(
            (loam_layer_mix[4]){mesh->layers[corners[0]], mesh->layers[corners[1]], mesh->layers[corners[2]]});
    }
    made->collider.triangles = (loam_collider_triangles){.vertex_count = mesh->vertex_count,
                                                         .triangle_count = mesh->triangle_count,
                                                         .positions = positions,
                                                         .indices = indices,
                                                         .layers = layers};
    made->hash = lm_hash(positions, size, 0);
}

static bool make_triangles(const collider_source *source, const chunk_footprint *place, owned_collider **made,
                           loam_error *error)
{
    loam_voxel_mesh_desc desc = loam_voxel_mesh_defaults();
    desc.layers = source->has_layers;
    loam_mesh *mesh = loam_voxel_mesh_create(source->world, source->terrain, place->key, &desc, error);
    *made = NULL;
    bool done = mesh != NULL;
    if (mesh && mesh->triangle_count > 0) {
        const size_t size =
            3 * sizeof(float) * mesh->vertex_count + (3 * sizeof(uint32_t) + desc.layers) * mesh->triangle_count;
        *made = lm_collider_create(source, place, LOAM_COLLIDER_TRIANGLES, size, error);
        done = *made != NULL;
        if (done) {
            fill_triangles(mesh, size, *made);
        }
    }
    loam_mesh_destroy(mesh);
    return done;
}

// Finds the slots of a chunk's region without waiting; they are NULL where there is no such region. Returns false, and
// requests the chunk, where they have yet to be read.
static bool peek_slots(const terrain *land, loam_chunk_key key, const region_slots **slots)
{
    *slots = open_slots_of(land, key);
    if (!*slots && key_map_find(land->regions, region_key_of(key))) {
        lm_stream_request(land->world, land->id, key);
        return false;
    }
    return true;
}

static bool chunk_is_blank(const collider_source *source, loam_chunk_key key, bool *is_blank, loam_error *error)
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

// Whether a chunk can be meshed without waiting. Meshing reads its 26 neighbours too, but only written chunks need to
// be loaded, since fill is sampled on the spot.
static bool is_ready(const collider_source *source, const chunk_footprint *place)
{
    const loam_chunk_key middle = place->key;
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

static bool hash_neighbours(const collider_source *source, const chunk_footprint *place, uint64_t *hash,
                            loam_error *error)
{
    uint64_t newest = 0;
    const bool done = lm_newest_revision(source->world, source->terrain, &source->info, place->key,
                                         source_needs_rim(source), &newest, error);
    *hash = hash_mix(*hash, newest);
    return done;
}

const kind_colliders lm_voxel_colliders = {
    .make = make_triangles, .is_ready = is_ready, .hash_neighbours = hash_neighbours, .is_blank = chunk_is_blank};
