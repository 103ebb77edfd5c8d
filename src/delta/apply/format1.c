// Applying deltas of format 1. They hold whole chunks and all properties, and so load only on the exact base that they
// were made from. After the magic string, each terrain has a zero-terminated JSON object and then its chunks.
#include "base/error.h"
#include "base/fields/fields_json.h"
#include "base/text/json.h"
#include "delta/apply/delta_load.h"
#include "store/manifest.h"
#include "voxel/caves/caves.h"
#include "world/description.h"

#include <loam/assets.h>

/// Followed by `size` packed bytes. A size of 0 gives the chunk back to the terrain's fill.
typedef struct delta_chunk {
    int32_t x, y, z;
    uint32_t size;
    uint64_t hash;
} delta_chunk;

static bool take_chunk(draft *edit, terrain *land, byte_reader *bytes, loam_error *error)
{
    delta_chunk head;
    if (!take_bytes(bytes, &head, sizeof head)) {
        return lm_delta_damaged(error, "a chunk is missing");
    }
    const loam_chunk_key key = {head.x, head.y, head.z, 0};
    if (head.size > bytes_left(bytes) || !terrain_has_chunk(land, key) || (head.size == 0 && !land->fill)) {
        return lm_delta_damaged(error, "a chunk does not fit the terrain");
    }
    const chunk_site site = terrain_site(land, key);
    byte_reader packed = {bytes->next, bytes->next + head.size};
    bytes->next = packed.end;
    chunk *made = head.size > 0 ? land->kind->unpack(site, &packed, error) : land->fill->make(land->fill, site, error);
    if (made && head.size > 0 && made->hash != head.hash) {
        lm_release(site.allocator, made);
        return lm_delta_damaged(error, "a chunk does not match its hash");
    }
    return lm_draft_put_chunk(edit, land, key, made, head.size == 0, error);
}

typedef struct asset_check {
    const terrain *land;
    loam_properties *sent;
} asset_check;

// A delta of format 1 names assets but does not carry them. A property that names a missing asset would keep the world
// from being saved, so it keeps its present value.
static bool drop_missing_asset(void *context, const loam_field *field, const char *key, size_t offset)
{
    const asset_check *work = context;
    const loam_world *world = work->land->world;
    const char *name = (const char *)work->sent + offset;
    loam_error caught;
    if (field->role == LOAM_ROLE_ASSET && loam_is_asset_name(name) &&
        loam_asset_read(world, name, NULL, 0, &caught) < 0 && caught.code == LOAM_ERROR_MISSING) {
        lm_log(&world->desc.log, LOAM_LOG_WARNING, "%s stays as it is, since the delta does not hold '%s'", key, name);
        lm_field_copy(field, offset, work->sent, lm_draft_properties(NULL, work->land));
    }
    return true;
}

static bool take_description(delta_load *work, terrain *land, const cJSON *entry, loam_error *error)
{
    const cJSON *saved = json_member(entry, "properties");
    loam_properties properties;
    if (!saved || !lm_properties_from_json(saved, &properties, error)) {
        return !saved;
    }
    lm_fields_visit_changes(loam_properties_fields(), lm_draft_properties(NULL, land), &properties, drop_missing_asset,
                            &(asset_check){land, &properties});
    biome_list *biomes = NULL;
    lm_biomes_assign(land->world, &biomes, lm_biomes_from_json(land->world, json_member(entry, "biomes"), error));
    const bool done = biomes && lm_load_whole_description(work, land, &properties, biomes, error);
    lm_biomes_assign(land->world, &biomes, NULL);
    return done;
}

static uint64_t share_of_change(loam_chunk_key key, const page *base, const page *held)
{
    return written_hash(held) == written_hash(base) ? 0 : lm_placed_hash(key, written_hash(held));
}

// A hash of the chunks that would differ from the base after the draft.
static uint64_t hash_of_changes(const draft *edit, const terrain *land)
{
    const terrain_change *changes = lm_draft_find(edit, land);
    const key_map *drafted = changes ? changes->chunks : NULL;
    uint64_t sum = 0;
    const chunk_record *record = NULL;
    FOR_EACH_IN_MAP (record, land->baseline.chunks) {
        const chunk_change *change = key_map_find(drafted, record->key);
        const page *held = change ? change->after : ready_page(land, record->key);
        sum += held ? share_of_change(record->key, record->base, held) : 0;
    }
    const chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, drafted) {
        sum += key_map_find(land->baseline.chunks, change->key)
                   ? 0
                   : share_of_change(change->key, change->before, change->after);
    }
    return sum;
}

static bool take_terrain(delta_load *work, terrain *land, const cJSON *entry, byte_reader *bytes, loam_error *error)
{
    uint64_t base = 0;
    const double id = cJSON_GetNumberValue(json_member(entry, "id"));
    const double count = cJSON_GetNumberValue(json_member(entry, "chunks"));
    if (!lm_hash_from_json(json_member(entry, "base"), &base) || !(count >= 0 && count <= INT32_MAX)) {
        return lm_delta_damaged(error, "a terrain has no base, or no count of chunks");
    }
    if (!land || id != land->id || base != land->baseline.format1_hash) {
        return FAIL(
            error, LOAM_ERROR_ARGUMENT,
            "the delta was made from another world, or from another version of this one: its terrain %g started as "
            "ground that this one did not. It is of format 1, which loads only on its own base; load it there, and "
            "make a delta again",
            id);
    }
    bool done = take_description(work, land, entry, error);
    for (int32_t i = 0; done && i < (int32_t)count; i++) {
        done = take_chunk(&work->edit, land, bytes, error);
    }
    uint64_t hash = 0;
    if (done && lm_hash_from_json(json_member(entry, "changes"), &hash) && hash != hash_of_changes(&work->edit, land)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "terrain %u would not end up as the delta's: it has changes of its own, or has missed a delta; "
                    "open the world again, and apply a whole one",
                    land->id);
    }
    return done;
}

static cJSON *take_entry(byte_reader *bytes, loam_error *error)
{
    const char *text = (const char *)bytes->next;
    const uint8_t *end = memchr(bytes->next, 0, bytes_left(bytes));
    if (!end) {
        lm_delta_damaged(error, "a terrain's description has no end");
        return NULL;
    }
    bytes->next = end + 1;
    return lm_json_parse(text, LOAM_ERROR_DAMAGED, error);
}

static bool is_free_id(const draft *edit, const terrain *parent, double id)
{
    bool is_free = id > parent->id && id <= LAST_TERRAIN_ID && id == floor(id) &&
                   !lm_world_find(edit->world, (loam_terrain){(uint32_t)id}, NULL);
    for (const terrain_change *change = edit->changes; is_free && change; change = change->next) {
        is_free = change->land->id != id;
    }
    return is_free;
}

// Adds, changes or removes a heightfield's caves. They keep the sender's id, because edits name them by it. `entry` is
// NULL if the sender has no caves.
static bool take_caves(delta_load *work, terrain *parent, const cJSON *entry, byte_reader *bytes, loam_error *error)
{
    draft *edit = &work->edit;
    const double id = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(entry, "id"));
    terrain *caves = lm_child_of(edit, parent);
    if (caves && caves->id != id && !lm_draft_set_presence(edit, caves, false, error)) {
        return false;
    }
    if (entry && (!caves || caves->id != id)) {
        grid shape = {0};
        if (!is_free_id(edit, parent, id)) {
            return FAIL(error, LOAM_ERROR_ARGUMENT, "the delta was made from another world: its caves are terrain %g",
                        id);
        }
        caves = lm_fields_from_object(work->edit.world->kinds[LOAM_KIND_VOXEL]->grid_fields, &shape,
                                      cJSON_GetObjectItemCaseSensitive(entry, "grid"), error)
                    ? lm_caves_add(edit, parent, &shape.lattice, (uint32_t)id, error)
                    : NULL;
        if (caves) {
            caves->baseline.is_received = true;
        }
    }
    return !entry || (caves && take_terrain(work, caves, entry, bytes, error));
}

static bool take_terrain_and_caves(delta_load *work, terrain *land, byte_reader *bytes, loam_error *error)
{
    cJSON *entry = take_entry(bytes, error);
    const bool has_caves = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(entry, "has_caves"));
    bool done = entry && take_terrain(work, land, entry, bytes, error);
    cJSON_Delete(entry);
    entry = done && has_caves ? take_entry(bytes, error) : NULL;
    done = done && land && (entry || !has_caves) && take_caves(work, land, entry, bytes, error);
    cJSON_Delete(entry);
    return done;
}

bool lm_load_format1(delta_load *work, byte_reader bytes, loam_error *error)
{
    const terrain_list *list = work->edit.world->terrains;
    int32_t ours = 0, theirs = 0;
    for (int32_t i = 0; i < list->count; i++) {
        const bool is_in_delta = !list->items[i]->parent_id && bytes.next < bytes.end;
        ours += !list->items[i]->parent_id;
        theirs += is_in_delta;
        if (is_in_delta && !take_terrain_and_caves(work, list->items[i], &bytes, error)) {
            return false;
        }
    }
    if (bytes.next < bytes.end) {
        // The delta has more terrains than this world. This call fails, and says which terrain is the extra one.
        return take_terrain_and_caves(work, NULL, &bytes, error);
    }
    return theirs == ours ||
           FAIL(error, LOAM_ERROR_ARGUMENT,
                "the delta was made from another world: it has %d terrains, and this one %d", theirs, ours);
}
