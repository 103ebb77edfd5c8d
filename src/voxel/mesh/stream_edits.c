// Finding the meshes of a voxel stream that edits have made stale.
#include "base/fields/fields.h"
#include "base/hash.h"
#include "voxel/caves/caves.h"
#include "voxel/mesh/voxel_stream.h"
#include "world/properties/look.h"

static uint64_t look_hash(const loam_voxel_stream *stream)
{
    const reader scope = reader_begin(stream->land->world);
    const placement *placed = stream->land->placement;
    const loam_properties *properties = &placed->properties;
    const uint64_t hash = lm_hash(&placed->transform, sizeof placed->transform,
                                  hash_mix(lm_fields_hash(&lm_look_fields, &properties->look), properties->water.sea));
    reader_end(&scope);
    return stream->mesh.layers ? hash : 0;
}

// Lists the chunks of caves that lie under changes to their heightfield. They take normals and layers from that ground,
// and those can change while their roofs do not.
static bool list_under_changes(const loam_voxel_stream *stream, key_list *changed, loam_error *error)
{
    terrain *parent = lm_terrain_acquire(stream->land->world, (loam_terrain){stream->land->parent_id}, error);
    key_list above = {.allocator = changed->allocator};
    bool done = parent && lm_list_changed(parent, stream->revision, &above, error);
    lm_key_list_sort(&above);
    for (int32_t i = 0; done && above.count > 0 && i < SETS; i++) {
        const piece *next = NULL;
        FOR_EACH_IN_MAP (next, stream->sets[i].pieces) {
            const int64_t chunks = (int64_t)cave_division(parent, stream->land) * CHUNK_CELLS / CAVE_CHUNK_CELLS;
            const loam_chunk_key over = {.x = (int32_t)floor_divide(next->key.x, chunks),
                                         .z = (int32_t)floor_divide(next->key.z, chunks)};
            const size_t place = lm_key_list_find(&above, over);
            if (next->meshed.has_ground && place < above.count && same_key(above.keys[place], over)) {
                done = done && lm_key_list_add(changed, next->key, error);
            }
        }
    }
    lm_key_list_free(&above);
    lm_terrain_release(parent);
    return done;
}

bool lm_voxel_stream_note_edits(loam_voxel_stream *stream, loam_error *error)
{
    const terrain *land = stream->land;
    const uint64_t revision = land->world->revision;
    const uint64_t look = look_hash(stream);
    key_list changed = {.allocator = &stream->memory.allocator};
    const bool done =
        revision == stream->revision || (lm_list_changed(land, stream->revision, &changed, error) &&
                                         (!land->parent_id || list_under_changes(stream, &changed, error)));
    if (done && changed.count > 0) {
        // An edit can add chunks to caves or remove some, so caves are planned again even if no piece is stale.
        const bool is_stale = lm_sets_note_changes(land, stream->sets, SETS, &changed);
        stream->needs_remeshing = stream->needs_remeshing || is_stale || land->parent_id;
    }
    for (int32_t i = 0; look != stream->look && i < SETS; i++) {
        piece *next = NULL;
        FOR_EACH_IN_MAP (next, stream->sets[i].pieces) {
            next->is_stale = next->is_stale || next->meshed.mesh;
            stream->needs_remeshing = true;
        }
    }
    stream->look = look;
    stream->revision = done ? revision : stream->revision;
    lm_key_list_free(&changed);
    return done;
}
