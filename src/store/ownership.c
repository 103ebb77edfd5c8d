#include "store/ownership.h"

#include "base/error.h"
#include "base/memory.h"
#include "store/manifest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    HASH_DIGITS = 16
};

bool lm_is_blob_name(const char *name, uint64_t *hash, bool *is_temporary)
{
    if (strspn(name, "0123456789abcdef") != HASH_DIGITS) {
        return false;
    }
    const char *extension = name + HASH_DIGITS;
    *hash = strtoull(name, NULL, 16);
    *is_temporary = strcmp(extension, ".part") == 0 || strcmp(extension, lm_blob_extensions[BLOB_NOTE]) == 0;
    bool is_known = *is_temporary;
    for (int32_t kind = 0; kind < BLOB_NOTE; kind++) {
        is_known = is_known || strcmp(extension, lm_blob_extensions[kind]) == 0;
    }
    return is_known;
}

bool lm_is_world_file(const char *path)
{
    const size_t length = strlen(DATA_FOLDER "/");
    uint64_t hash = 0;
    bool is_temporary = false;
    return strcmp(path, MANIFEST_FILE) == 0 || strcmp(path, NEXT_MANIFEST_FILE) == 0 ||
           (strncmp(path, DATA_FOLDER "/", length) == 0 && lm_is_blob_name(path + length, &hash, &is_temporary));
}

typedef struct survey {
    bool has_manifest, has_data, has_blobs;
    char stranger[64];
} survey;

static void survey_top(void *visitor, const char *name)
{
    survey *found = visitor;
    if (strcmp(name, MANIFEST_FILE) == 0) {
        found->has_manifest = true;
    } else if (strcmp(name, DATA_FOLDER) == 0) {
        found->has_data = true;
    } else if (name[0] != '.' && strcmp(name, NEXT_MANIFEST_FILE) != 0) {
        snprintf(found->stranger, sizeof found->stranger, "%s", name);
    }
}

static void survey_data(void *visitor, const char *name)
{
    survey *found = visitor;
    uint64_t hash = 0;
    bool is_temporary = false;
    if (lm_is_blob_name(name, &hash, &is_temporary)) {
        found->has_blobs = true;
    } else if (name[0] != '.') {
        snprintf(found->stranger, sizeof found->stranger, DATA_FOLDER "/%s", name);
    }
}

// Another program may have a world.json of its own. Ours is known by its mark or, if it is damaged, by its company.
static bool check_survey(const folder *place, survey found, loam_error *error)
{
    const loam_file_hooks *files = &place->host->files;
    const folder_path data = lm_folder_path(place, DATA_FOLDER), manifest = lm_manifest_path(place);
    if (!lm_folder_refuse_link(place, data.text, error) || !lm_folder_refuse_link(place, manifest.text, error) ||
        (found.has_data && !files->list(files->context, data.text, survey_data, &found, error))) {
        return false;
    }
    if (!found.stranger[0] && (found.has_blobs || !found.has_manifest)) {
        return true;
    }
    loam_error caught = {0};
    if (found.has_manifest && lm_manifest_is_marked(place, &caught)) {
        return true;
    }
    if (caught.code == LOAM_ERROR_MEMORY) {
        return pass_error(error, &caught);
    }
    return FAIL(error, LOAM_ERROR_FILE, "%s is not a Loam world and is not empty (it holds %s); choose another path",
                place->path, found.stranger[0] ? found.stranger : "another program's " MANIFEST_FILE);
}

bool lm_check_folder_is_ours(const folder *place, bool *exists, loam_error *error)
{
    const loam_file_hooks *files = &place->host->files;
    survey found = {0};
    loam_error listing;
    *exists = files->list(files->context, place->path, survey_top, &found, &listing);
    return *exists ? check_survey(place, found, error)
                   : listing.code == LOAM_ERROR_MISSING || pass_error(error, &listing);
}

// A save leaves other files in a folder alone, but those in the one file would go with it.
bool lm_check_archive_is_ours(const folder *place, loam_error *error)
{
    const char *stranger = lm_archive_stranger(place->archive);
    return stranger ? FAIL(error, LOAM_ERROR_FILE, "%s holds %s, which is no part of a Loam world; choose another path",
                           place->path, stranger)
                    : check_survey(place, (survey){.has_manifest = true, .has_data = true}, error);
}
