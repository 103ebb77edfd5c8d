// Opening a saved world. Only world.json and the index are read; a region is read when its ground is first needed.
#include "base/error.h"
#include "base/memory.h"
#include "base/text/json.h"
#include "save/known_paths.h"
#include "store/index_file.h"
#include "store/manifest.h"
#include "voxel/caves/caves.h"
#include "world/baseline/version_json.h"
#include "world/description.h"
#include "world/new_terrain.h"
#include "world/properties/look.h"

static bool read_index(terrain *land, const cJSON *index, loam_error *error)
{
    bool done = true;
    for (const cJSON *entry = cJSON_IsArray(index) ? index->child : NULL; done && entry; entry = entry->next) {
        size_t count = 0;
        region_record *records = lm_index_read(terrain_folder(land), entry, &count, error);
        done = records != NULL;
        for (size_t i = 0; done && i < count; i++) {
            done = lm_region_add_stored(land, &records[i], error);
        }
        lm_release(&land->world->desc.allocator, records);
    }
    return done;
}

static bool read_terrains(loam_world *world, const cJSON *manifest, loam_error *error)
{
    const double next_id = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(manifest, "next_id"));
    const cJSON *entries = cJSON_GetObjectItemCaseSensitive(manifest, "terrains");
    if (!(next_id >= 1 && next_id <= LAST_TERRAIN_ID + 1) || !cJSON_IsArray(entries)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "next_id or the list of terrains is missing");
    }
    world->next_id = (uint32_t)next_id;
    const int32_t count = cJSON_GetArraySize(entries);
    terrain_list *list = lm_check_terrain_count(count, error)
                             ? lm_terrain_list_create(&world->desc.allocator, (size_t)count, error)
                             : NULL;
    if (!list) {
        return false;
    }
    lm_release(&world->desc.allocator, atomic_exchange(&world->terrains, list));
    uint32_t last_id = 0;
    for (const cJSON *entry = entries->child; entry; entry = entry->next) {
        const uint32_t id = json_id(json_member(entry, "id"), world->next_id - 1);
        if (!id) {
            return FAIL(error, LOAM_ERROR_DAMAGED, "a terrain's id must be a whole number from 1 to below next_id");
        }
        terrain *land = lm_terrain_from_description(world, entry, error);
        if (!land) {
            return false;
        }
        land->id = id;
        list->items[list->count++] = land;
        if (land->id <= last_id) {
            return FAIL(error, LOAM_ERROR_ARGUMENT, "the terrains' ids must rise");
        }
        if (land->parent_id && !lm_caves_link(land, error)) {
            return false;
        }
        last_id = land->id;
        lm_shared_folder_assign(world, &land->folder, world->folder);
        if (!read_index(land, cJSON_GetObjectItemCaseSensitive(entry, "index"), error) ||
            !lm_terrain_check_whole(land, error)) {
            return false;
        }
        lm_identity_restore(land, entry);
        placement *placed = land->placement;
        lm_choose_snow_line(&placed->properties, unpack_range(land->range));
    }
    lm_terrain_list_seal(list);
    return lm_versions_restore(world, manifest, error);
}

static bool read_world(loam_world *world, const char *path, loam_error *error)
{
    world->folder = lm_shared_folder_create(world, path, error);
    if (!world->folder) {
        return false;
    }
    folder *place = &world->folder->folder;
    loam_error caught;
    known_path *seen = lm_folder_open(place, &caught) ? lm_known_path_set(world, place->path, 0, &caught) : NULL;
    cJSON *manifest = seen ? lm_manifest_read(place, &seen->identity, &caught) : NULL;
    if (!manifest) {
        return caught.code == LOAM_ERROR_DAMAGED && lm_folder_is_web_page(place)
                   ? FAIL(error, LOAM_ERROR_MISSING, "there is no world at %s: a web page is there instead",
                          place->path)
                   : pass_error(error, &caught);
    }
    world->folder->identity = seen->identity;
    const bool done = read_terrains(world, manifest, &caught);
    cJSON_Delete(manifest);
    // A value that would be a bad argument in a call is damage in a file.
    if (!done && caught.code == LOAM_ERROR_ARGUMENT) {
        caught.code = LOAM_ERROR_DAMAGED;
        lm_error_prefix(&caught, "%s is damaged", lm_manifest_path(place).text);
    }
    return done || pass_error(error, &caught);
}

bool loam_world_exists(const char *path, const loam_world_desc *desc)
{
    loam_world_desc host = loam_world_defaults();
    host.files = desc && desc->files.measure ? desc->files : loam_system_files();
    folder place;
    bool exists = false;
    return lm_folder_init(&place, &host, NULL, path, NULL) && lm_folder_exists(&place, &exists, NULL) && exists;
}

loam_world *loam_world_open(const char *path, const loam_world_desc *desc, loam_error *error)
{
    loam_world *world = loam_world_create(desc, error);
    if (!world) {
        return NULL;
    }
    if (!read_world(world, path, error)) {
        loam_world_destroy(world);
        return NULL;
    }
    lm_world_reclaim(world);
    return world;
}
