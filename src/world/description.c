#include "world/description.h"

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/fields/fields_json.h"
#include "base/text/json.h"
#include "store/manifest.h"
#include "world/properties/assets.h"

// Deletes from the JSON those of the last `count` items of the array property `key` that have their original defaults.
static void drop_unused(cJSON *saved, const loam_properties *properties, const char *key, int32_t count)
{
    loam_properties usual;
    lm_fields_reset_original(loam_properties_fields(), &usual);
    const loam_field *array = loam_fields_find(loam_properties_fields(), key);
    const loam_field *end = array->members->fields + array->members->count;
    for (const loam_field *item = end - count; item < end; item++) {
        const size_t offset = array->offset + item->offset;
        if (lm_fields_equal(item->members, (const char *)properties + offset, (const char *)&usual + offset)) {
            cJSON_DeleteItemFromObjectCaseSensitive(cJSON_GetObjectItemCaseSensitive(saved, key), item->name);
        }
    }
}

cJSON *lm_properties_to_json(const loam_properties *properties)
{
    cJSON *saved = lm_fields_to_object(loam_properties_fields(), properties);
    drop_unused(saved, properties, "materials", LOAM_MAX_LAYERS - LOAM_BUILT_IN_LAYERS);
    drop_unused(saved, properties, "scatter", LOAM_MAX_SCATTER_RULES - LOAM_BUILT_IN_RULES);
    return saved;
}

bool lm_properties_from_json(const cJSON *saved, loam_properties *properties, loam_error *error)
{
    const loam_fields *table = loam_properties_fields();
    lm_fields_reset_original(table, properties);
    return lm_fields_check_versions(table, saved, error) && lm_fields_from_object(table, properties, saved, error);
}

cJSON *lm_terrain_describe(const terrain *land)
{
    const placement *placed = land->placement;
    const biome_list *biomes = land->biomes;
    cJSON *entry = cJSON_CreateObject();
    if (lm_json_add(entry, "id", lm_json_number(land->id)) &&
        lm_json_add(entry, "kind", cJSON_CreateString(land->kind->name)) &&
        lm_json_add(entry, "first_hash", lm_hash_to_json(land->first_hash)) &&
        lm_json_add(entry, "grid", lm_fields_to_object(land->kind->grid_fields, &land->grid)) &&
        lm_json_add(entry, "properties", lm_properties_to_json(&placed->properties)) &&
        land->kind->save_origin(land, entry) && lm_json_add(entry, "biomes", lm_biomes_to_json(biomes)) &&
        (land->removed_biome_id <= newest_biome_id(biomes) ||
         lm_json_add(entry, "last_biome_id", lm_json_number(land->removed_biome_id)))) {
        return entry;
    }
    cJSON_Delete(entry);
    return NULL;
}

static const terrain_kind *kind_named(const loam_world *world, const char *name, loam_error *error)
{
    for (const terrain_kind *const *kind = world->kinds; name && *kind; kind++) {
        if (strcmp(name, (*kind)->name) == 0) {
            return *kind;
        }
    }
    lm_error_set(error, name ? LOAM_ERROR_UNSUPPORTED : LOAM_ERROR_DAMAGED, "the kind of terrain '%s' is unknown",
                 name ? name : "");
    return NULL;
}

static bool read_grid(const cJSON *entry, const loam_fields *table, grid *shape, loam_error *error)
{
    lm_fields_reset_original(table, shape);
    if (!lm_fields_from_object(table, shape, json_member(entry, "grid"), error)) {
        lm_error_prefix(error, "grid");
        return false;
    }
    return true;
}

static bool read_properties(const cJSON *entry, loam_properties *properties, loam_error *error)
{
    if (!lm_properties_from_json(json_member(entry, "properties"), properties, error)) {
        lm_error_prefix(error, "properties");
        return false;
    }
    return lm_assets_refuse_paths(properties, error);
}

terrain *lm_terrain_from_description(loam_world *world, const cJSON *entry, loam_error *error)
{
    const terrain_kind *kind =
        kind_named(world, cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(entry, "kind")), error);
    if (!kind) {
        return NULL;
    }
    grid shape;
    loam_properties properties;
    if (!read_grid(entry, kind->grid_fields, &shape, error) || !read_properties(entry, &properties, error)) {
        return NULL;
    }
    terrain *land = lm_terrain_create(world, kind->id, &shape, &properties, error);
    biome_list *biomes = land && kind->restore_origin(land, entry, error)
                             ? lm_biomes_from_json(world, cJSON_GetObjectItemCaseSensitive(entry, "biomes"), error)
                             : NULL;
    if (!biomes) {
        lm_terrain_release(land);
        return NULL;
    }
    biomes->references = 1;
    land->biomes = biomes;
    land->removed_biome_id = json_id(json_member(entry, "last_biome_id"), LAST_BIOME_ID);
    land->last_biome_id = MAX(newest_biome_id(biomes), land->removed_biome_id);
    lm_hash_from_json(cJSON_GetObjectItemCaseSensitive(entry, "first_hash"), &land->first_hash);
    return land;
}
