#include "store/folder_write.h"

#include "base/error.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool lm_folder_begin_saving(folder *place, loam_error *error)
{
    return !place->archive || lm_folder_start_archive(place, error);
}

static bool write_then_rename(const loam_file_hooks *files, const char *partial, const char *path, const void *bytes,
                              size_t size, loam_error *error)
{
    loam_error caught;
    if (files->write(files->context, partial, bytes, size, &caught) && files->sync(files->context, partial, &caught) &&
        files->rename(files->context, partial, path, &caught)) {
        return true;
    }
    loam_error ignored;
    files->remove(files->context, partial, &ignored);
    return pass_error(error, &caught);
}

bool lm_folder_write_blob(const folder *place, blob_name name, const void *bytes, size_t size, uint64_t writer,
                          loam_error *error)
{
    const folder_path path = lm_blob_path(place, name);
    size_t present_size = 0;
    void *present = lm_folder_read_whole(place, path.text, &present_size, NULL);
    const bool is_there = present && present_size == size && memcmp(present, bytes, size) == 0;
    lm_release(&place->host->allocator, present);

    char partial[48];
    snprintf(partial, sizeof partial, DATA_FOLDER "/%016" PRIx64 ".part", writer);
    return is_there ||
           write_then_rename(&place->host->files, lm_folder_path(place, partial).text, path.text, bytes, size, error);
}

static bool write_archive(const folder *place, loam_error *error)
{
    const folder_path partial = lm_path_beside_archive(place, "part");
    size_t size = 0;
    uint8_t *bytes = lm_archive_pack(place->archive, &size, error);
    const bool done =
        bytes && write_then_rename(&place->file_host->files, partial.text, place->path, bytes, size, error);
    lm_release(&place->host->allocator, bytes);
    return done;
}

bool lm_folder_commit(folder *place, const char *manifest, bool *replaced, loam_error *error)
{
    const loam_file_hooks *files = &place->host->files;
    *replaced = files->sync(files->context, lm_folder_path(place, DATA_FOLDER).text, error) &&
                (!place->was_made || files->sync(files->context, lm_folder_path(place, "..").text, error)) &&
                write_then_rename(files, lm_folder_path(place, NEXT_MANIFEST_FILE).text, lm_manifest_path(place).text,
                                  manifest, strlen(manifest), error) &&
                (!place->archive || write_archive(place, error));
    return *replaced && files->sync(files->context, place->path, error);
}

static int compare_hashes(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

typedef struct sweep {
    const folder *place;
    const uint64_t *kept;
    size_t count;
} sweep;

static void sweep_file(void *visitor, const char *name)
{
    const sweep *work = visitor;
    uint64_t hash = 0;
    bool is_temporary = false;
    if (lm_is_blob_name(name, &hash, &is_temporary) &&
        (is_temporary || !bsearch(&hash, work->kept, work->count, sizeof hash, compare_hashes))) {
        char relative[48];
        snprintf(relative, sizeof relative, DATA_FOLDER "/%s", name);
        loam_error ignored;
        const loam_file_hooks *files = &work->place->host->files;
        files->remove(files->context, lm_folder_path(work->place, relative).text, &ignored);
    }
}

void lm_folder_sweep(folder *place, uint64_t *kept, size_t count)
{
    const loam_file_hooks *files = &place->host->files;
    const folder_path data = lm_folder_path(place, DATA_FOLDER);
    qsort(kept, count, sizeof *kept, compare_hashes);
    if (place->archive) {
        return;
    }
    // The exclusive lock succeeds only if no one else is reading. Giving up this program's shared lock for it is safe,
    // since only the holder of the folder's lock deletes files.
    lm_folder_unlock(place, &place->reading);
    loam_error ignored;
    if (lm_folder_lock(place, data.text, LOAM_LOCK_EXCLUSIVE, &place->reading, &ignored)) {
        sweep work = {.place = place, .kept = kept, .count = count};
        files->list(files->context, data.text, sweep_file, &work, &ignored);
        lm_folder_unlock(place, &place->reading);
    }
    lm_folder_begin_reading(place);
}

void lm_folder_abandon(folder *place)
{
    if (!place->was_made) {
        return;
    }
    const loam_file_hooks *files = &place->host->files;
    uint64_t nothing = 0;
    loam_error ignored;
    files->remove(files->context, lm_manifest_path(place).text, &ignored);
    lm_folder_sweep(place, &nothing, 0);
    // Windows cannot delete a folder that is open.
    lm_folder_drop_anchor(place);
    files->remove(files->context, lm_folder_path(place, DATA_FOLDER).text, &ignored);
    files->remove(files->context, place->path, &ignored);
    lm_folder_close(place);
    place->was_made = false;
}
