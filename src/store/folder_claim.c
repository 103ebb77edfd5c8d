#include "store/folder_claim.h"

#include "base/error.h"
#include "store/manifest.h"

#include <stdio.h>
#include <string.h>

typedef struct folder_contents {
    bool has_manifest, has_data, has_blobs;
    char foreign_file[64];
} folder_contents;

static void classify_top_entry(void *visitor, const char *name)
{
    folder_contents *found = visitor;
    if (strcmp(name, MANIFEST_FILE) == 0) {
        found->has_manifest = true;
    } else if (strcmp(name, DATA_FOLDER) == 0) {
        found->has_data = true;
    } else if (name[0] != '.' && strcmp(name, NEXT_MANIFEST_FILE) != 0) {
        snprintf(found->foreign_file, sizeof found->foreign_file, "%s", name);
    }
}

static void classify_data_entry(void *visitor, const char *name)
{
    folder_contents *found = visitor;
    uint64_t hash = 0;
    bool is_temporary = false;
    if (lm_is_blob_name(name, &hash, &is_temporary)) {
        found->has_blobs = true;
    } else if (name[0] != '.') {
        snprintf(found->foreign_file, sizeof found->foreign_file, DATA_FOLDER "/%s", name);
    }
}

// Another program may have a world.json of its own. Loam's is recognised by its type member or, if it is damaged, by
// having only Loam's files around it.
static bool check_contents(const folder *place, folder_contents found, loam_error *error)
{
    const loam_file_hooks *files = &place->host->files;
    const folder_path data = lm_folder_path(place, DATA_FOLDER), manifest = lm_manifest_path(place);
    if (!lm_folder_refuse_link(place, data.text, error) || !lm_folder_refuse_link(place, manifest.text, error) ||
        (found.has_data && !files->list(files->context, data.text, classify_data_entry, &found, error))) {
        return false;
    }
    if (!found.foreign_file[0] && (found.has_blobs || !found.has_manifest)) {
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
                place->path, found.foreign_file[0] ? found.foreign_file : "another program's " MANIFEST_FILE);
}

bool lm_check_folder_is_ours(const folder *place, bool *exists, loam_error *error)
{
    const loam_file_hooks *files = &place->host->files;
    folder_contents found = {0};
    loam_error listing;
    *exists = files->list(files->context, place->path, classify_top_entry, &found, &listing);
    return *exists ? check_contents(place, found, error)
                   : listing.code == LOAM_ERROR_MISSING || pass_error(error, &listing);
}

// A save leaves other files in a folder alone, but it would lose those in an archive, so they are refused.
static bool check_archive_is_ours(const folder *place, loam_error *error)
{
    const char *foreign_file = lm_archive_foreign_file(place->archive);
    return foreign_file
               ? FAIL(error, LOAM_ERROR_FILE, "%s holds %s, which is no part of a Loam world; choose another path",
                      place->path, foreign_file)
               : check_contents(place, (folder_contents){.has_manifest = true, .has_data = true}, error);
}

static bool lock_archive(folder *place, loam_error *error)
{
    const loam_file_hooks *files = &place->file_host->files;
    const folder_path lock = lm_path_beside_archive(place, "lock");
    loam_error caught;
    if (!files->lock || !files->make_folder) {
        return true;
    }
    if (!files->make_folder(files->context, lock.text, &caught)) {
        lm_error_prefix(&caught, "cannot write %s", place->path);
        return pass_error(error, &caught);
    }
    if (lm_folder_lock(place, lock.text, LOAM_LOCK_EXCLUSIVE, &place->writing, &caught)) {
        return true;
    }
    return caught.code == LOAM_ERROR_BUSY || caught.code == LOAM_ERROR_MISSING
               ? FAIL(error, LOAM_ERROR_BUSY, "another program is writing %s; try again, or save elsewhere",
                      place->path)
               : pass_error(error, &caught);
}

static bool claim_archive(folder *place, loam_error *error)
{
    const loam_file_hooks *files = &place->host->files;
    if (!files->write || !files->sync || !files->rename || !files->remove) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "this world's file hooks can only read");
    }
    // Saving would replace a link, and not the file that it leads to.
    if (!lm_folder_refuse_link(place, place->path, error) || !lock_archive(place, error)) {
        return false;
    }
    loam_error caught;
    const bool exists = lm_folder_open(place, &caught);
    if (exists || caught.code == LOAM_ERROR_MISSING) {
        return exists ? check_archive_is_ours(place, error) : lm_folder_start_archive(place, error);
    }
    return caught.code == LOAM_ERROR_DAMAGED ? FAIL(error, LOAM_ERROR_FILE, "%s; choose another path", caught.message)
                                             : pass_error(error, &caught);
}

bool lm_folder_claim(folder *place, loam_error *error)
{
    if (lm_names_archive(place->path)) {
        return claim_archive(place, error);
    }
    const loam_file_hooks *files = &place->host->files;
    if (!files->write || !files->sync || !files->rename || !files->remove || !files->make_folder || !files->list) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "this world's file hooks can only read");
    }
    bool exists = false;
    if (!lm_check_folder_is_ours(place, &exists, error) ||
        (!exists && !files->make_folder(files->context, place->path, error))) {
        return false;
    }
    if (!exists) {
        // Any locks still held are on a folder that someone has since deleted.
        lm_folder_close(place);
    }
    if (!lm_folder_lock(place, place->path, LOAM_LOCK_EXCLUSIVE, &place->writing, error)) {
        return false;
    }
    // Another program may have created the folder too, and saved there before the lock was taken.
    bool has_world = true;
    place->was_made = !exists && lm_folder_exists(place, &has_world, NULL) && !has_world;
    if (!files->make_folder(files->context, lm_folder_path(place, DATA_FOLDER).text, error)) {
        return false;
    }
    lm_folder_begin_reading(place);
    return true;
}
