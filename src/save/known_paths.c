#include "save/known_paths.h"

#include "base/error.h"
#include "store/manifest.h"

known_path *lm_known_path_find(const loam_world *world, const char *path)
{
    for (size_t i = world->known_paths.count; i-- > 0;) {
        if (lm_same_place(&world->desc, world->known_paths.items[i].path, path)) {
            return &world->known_paths.items[i];
        }
    }
    return NULL;
}

known_path *lm_known_path_set(loam_world *world, const char *path, uint64_t identity, loam_error *error)
{
    const loam_allocator *allocator = &world->desc.allocator;
    known_path *seen = lm_known_path_find(world, path);
    char *copy =
        !seen && ARRAY_RESERVE(allocator, &world->known_paths, 1, error) ? lm_copy_text(allocator, path, error) : NULL;
    if (copy) {
        seen = &world->known_paths.items[world->known_paths.count++];
        seen->path = copy;
    }
    if (seen) {
        seen->identity = identity;
    }
    return seen;
}

bool lm_identity_at(const folder *place, uint64_t *identity, loam_error *error)
{
    loam_error caught;
    *identity = 0;
    cJSON *manifest = lm_manifest_read(place, identity, &caught);
    cJSON_Delete(manifest);
    if (manifest || caught.code == LOAM_ERROR_MISSING) {
        return true;
    }
    size_t size = 0;
    char *text = caught.code == LOAM_ERROR_MEMORY
                     ? NULL
                     : lm_folder_read_whole(place, lm_manifest_path(place).text, &size, &caught);
    *identity = text ? lm_hash(text, size, 0) : 1;
    lm_release(&place->host->allocator, text);
    return text || caught.code == LOAM_ERROR_DAMAGED || pass_error(error, &caught);
}

bool loam_world_watch(loam_world *world, const char *path, loam_error *error)
{
    folder place;
    if (!lm_world_given(world, error) || !lm_folder_init(&place, &world->desc, &world->bytes_read, path, error)) {
        return false;
    }
    // A path that does not open counts as having no world. A save there will report the cause.
    uint64_t identity = 0;
    loam_error caught;
    const bool is_read = lm_folder_open(&place, &caught) && lm_identity_at(&place, &identity, &caught);
    lm_mutex_lock(&world->saver);
    const bool done = (is_read || caught.code != LOAM_ERROR_MEMORY || pass_error(error, &caught)) &&
                      lm_known_path_set(world, place.path, identity, error);
    lm_mutex_unlock(&world->saver);
    lm_folder_close(&place);
    return done;
}
