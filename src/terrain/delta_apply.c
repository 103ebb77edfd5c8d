// Applying deltas.
#include <loam/delta.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/json.h"
#include "store/manifest.h"
#include "terrain/assets.h"
#include "terrain/caves.h"
#include "terrain/delta_format.h"
#include "terrain/look.h"

static bool damaged(loam_error *error, const char *cause)
{
    return FAIL(error, LOAM_ERROR_DAMAGED, "the delta is damaged: %s", cause);
}

static bool check_bytes(const uint8_t *bytes, size_t size, loam_error *error)
{
    uint64_t checksum = 0;
    if (!bytes || size < DELTA_MARK_SIZE + sizeof checksum || memcmp(bytes, DELTA_MARK, DELTA_MARK_SIZE - 1) != 0) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "these bytes are not a Loam delta");
    }
    memcpy(&checksum, bytes + size - sizeof checksum, sizeof checksum);
    if (checksum != lm_hash(bytes, size - sizeof checksum, 0)) {
        return damaged(error, "it is cut short, or fails its checksum");
    }
    return memcmp(bytes, DELTA_MARK, DELTA_MARK_SIZE) == 0 ||
           FAIL(error, LOAM_ERROR_UNSUPPORTED, "the delta is of a newer format; use a newer Loam");
}

static bool take_chunk(draft *edit, terrain *land, byte_reader *bytes, loam_error *error)
{
    delta_chunk head;
    if ((size_t)(bytes->end - bytes->next) < sizeof head) {
        return damaged(error, "a chunk is missing");
    }
    memcpy(&head, bytes->next, sizeof head);
    bytes->next += sizeof head;
    const loam_chunk_key key = {head.x, head.y, head.z, 0};
    if (head.size > (size_t)(bytes->end - bytes->next) || !terrain_has_chunk(land, key) ||
        (head.size == 0 && !land->fill)) {
        return damaged(error, "a chunk does not fit the terrain");
    }
    page *made = NULL;
    bool done = true;
    if (head.size > 0) {
        chunk *decoded =
            land->kind->unpack(terrain_site(land, key), &(byte_reader){bytes->next, bytes->next + head.size}, error);
        made = lm_page_create(edit->world, land->kind, decoded, false, error);
        done = made && (made->hash == head.hash || damaged(error, "a chunk does not match its hash"));
        bytes->next += head.size;
    }
    done = done && lm_draft_put(edit, land, key, made, error);
    lm_page_release(edit->world, made);
    if (edit->world->pager.resident_bytes > edit->world->desc.memory_budget) {
        lm_world_tidy(edit->world);
    }
    return done;
}

static bool take_description(draft *edit, terrain *land, const cJSON *entry, loam_error *error)
{
    const cJSON *saved = cJSON_GetObjectItemCaseSensitive(entry, "properties");
    if (!saved) {
        return true;
    }
    loam_properties properties = loam_properties_defaults();
    if (!lm_fields_from_object(loam_properties_fields(), &properties, saved, error) ||
        !lm_assets_refuse_paths(&properties, error)) {
        return false;
    }
    lm_look_settle(&properties, unpack_range(land->range));
    biome_list *biomes =
        lm_draft_set_properties(edit, land, &properties, error)
            ? lm_biomes_from_json(edit->world, cJSON_GetObjectItemCaseSensitive(entry, "biomes"), error)
            : NULL;
    return biomes && lm_draft_set_biomes(edit, land, biomes, error);
}

// The hash of changes that the terrain would have after the draft.
static uint64_t drafted_hash(const draft *edit, const terrain *land)
{
    const terrain_change *changes = lm_draft_find(edit, land);
    uint64_t sum = land->change_hash;
    const chunk_change *change = NULL;
    const reader scope = reader_begin(edit->world);
    FOR_EACH_IN_MAP (change, changes ? changes->chunks : NULL) {
        const region_slots *slots = open_slots_of(land, change->key);
        sum += slots ? share_of_change(slots, change->key, change->after) -
                           share_of_change(slots, change->key, change->before)
                     : 0;
    }
    reader_end(&scope);
    return sum;
}

static bool take_terrain(draft *edit, terrain *land, const cJSON *entry, byte_reader *bytes, loam_error *error)
{
    uint64_t base = 0;
    const double id = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(entry, "id"));
    const double count = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(entry, "chunks"));
    if (!lm_hash_from_json(cJSON_GetObjectItemCaseSensitive(entry, "base"), &base) ||
        !(count >= 0 && count <= INT32_MAX)) {
        return damaged(error, "a terrain has no base, or no count of chunks");
    }
    if (!land || id != land->id || base != land->base_hash) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "the delta was made from another world: its terrain %g started as ground that this one did not; "
                    "both must be opened from the same save, or generated from the same settings",
                    id);
    }
    bool done = take_description(edit, land, entry, error);
    for (int32_t i = 0; done && i < (int32_t)count; i++) {
        done = take_chunk(edit, land, bytes, error);
    }
    uint64_t hash = 0;
    if (done && lm_hash_from_json(cJSON_GetObjectItemCaseSensitive(entry, "changes"), &hash) &&
        hash != drafted_hash(edit, land)) {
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
    const uint8_t *end = memchr(bytes->next, 0, (size_t)(bytes->end - bytes->next));
    if (!end) {
        damaged(error, "a terrain's description has no end");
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

// Caves come and go with deltas, and keep the sender's id, by which edits name them. `entry` is NULL for none.
static bool take_caves(draft *edit, terrain *parent, const cJSON *entry, byte_reader *bytes, loam_error *error)
{
    const double id = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(entry, "id"));
    terrain *caves = lm_caves_of(edit, parent);
    if (caves && caves->id != id && !lm_draft_set_presence(edit, caves, false, error)) {
        return false;
    }
    if (entry && (!caves || caves->id != id)) {
        grid shape = {0};
        if (!is_free_id(edit, parent, id)) {
            return FAIL(error, LOAM_ERROR_ARGUMENT, "the delta was made from another world: its caves are terrain %g",
                        id);
        }
        caves = lm_fields_from_object(lm_voxel_kind.grid_fields, &shape,
                                      cJSON_GetObjectItemCaseSensitive(entry, "grid"), error)
                    ? lm_caves_add(edit, parent, &shape.lattice, (uint32_t)id, error)
                    : NULL;
    }
    return !entry || (caves && take_terrain(edit, caves, entry, bytes, error));
}

static bool take_family(draft *edit, terrain *land, byte_reader *bytes, loam_error *error)
{
    cJSON *entry = take_entry(bytes, error);
    const bool has_caves = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(entry, "has_caves"));
    bool done = entry && take_terrain(edit, land, entry, bytes, error);
    cJSON_Delete(entry);
    entry = done && has_caves ? take_entry(bytes, error) : NULL;
    done = done && (entry || !has_caves) && take_caves(edit, land, entry, bytes, error);
    cJSON_Delete(entry);
    return done;
}

static bool take_terrains(draft *edit, byte_reader bytes, loam_error *error)
{
    const terrain_list *list = edit->world->terrains;
    int32_t ours = 0, theirs = 0;
    for (int32_t i = 0; i < list->count; i++) {
        const bool is_in_delta = !list->items[i]->parent_id && bytes.next < bytes.end;
        ours += !list->items[i]->parent_id;
        theirs += is_in_delta;
        if (is_in_delta && !take_family(edit, list->items[i], &bytes, error)) {
            return false;
        }
    }
    if (bytes.next < bytes.end) {
        return take_family(edit, NULL, &bytes, error);
    }
    return theirs == ours ||
           FAIL(error, LOAM_ERROR_ARGUMENT,
                "the delta was made from another world: it has %d terrains, and this one %d", theirs, ours);
}

bool loam_delta_apply(loam_world *world, const void *bytes, size_t size, loam_error *error)
{
    draft edit;
    if (!check_bytes(bytes, size, error) || !lm_draft_begin(&edit, world, error)) {
        return false;
    }
    edit.is_blind = true;
    const byte_reader body = {(const uint8_t *)bytes + DELTA_MARK_SIZE,
                              (const uint8_t *)bytes + size - sizeof(uint64_t)};
    return lm_draft_end(&edit, take_terrains(&edit, body, error), error);
}
