#include "store/folder.h"

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"
#include "base/system.h"
#include "base/text/unicode.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

folder_path lm_folder_path(const folder *place, const char *name)
{
    folder_path path;
    snprintf(path.text, sizeof path.text, "%s/%.60s", place->path, name);
    return path;
}

folder_path lm_manifest_path(const folder *place)
{
    return lm_folder_path(place, MANIFEST_FILE);
}

folder_path lm_blob_path(const folder *place, blob_name name)
{
    char relative[48];
    snprintf(relative, sizeof relative, DATA_FOLDER "/%016" PRIx64 "%s", name.hash, lm_blob_extensions[name.kind]);
    return lm_folder_path(place, relative);
}

bool lm_folder_init(folder *place, const loam_world_desc *host, _Atomic uint64_t *bytes_read, const char *path,
                    loam_error *error)
{
    if (!path || !path[0]) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the world's path is empty");
    }
    *place = (folder){.host = host, .file_host = host, .bytes_read = bytes_read};
    // A host's own hooks may take names that are no paths, such as addresses.
    const bool fits = lm_reads_disk(&host->files)
                          ? lm_absolute_path(path, place->path, sizeof place->path)
                          : (size_t)snprintf(place->path, sizeof place->path, "%s", path) < sizeof place->path;
    if (!fits) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the world's path is longer than %d bytes", LONGEST_PATH - 1);
    }
    for (size_t length = strlen(place->path); length > 1 && place->path[length - 1] == '/'; length--) {
        place->path[length - 1] = '\0';
    }
    return true;
}

bool lm_same_place(const loam_world_desc *host, const char *first, const char *second)
{
    return strcmp(first, second) == 0 || (lm_reads_disk(&host->files) && lm_same_folder(first, second));
}

bool lm_folder_is_at(const folder *place, const char *path)
{
    folder_path data;
    snprintf(data.text, sizeof data.text, "%s/" DATA_FOLDER, path);
    // An archive never counts, since each save writes it afresh.
    return place->has_anchor ? lm_anchor_is_at(place->anchor, data.text)
                             : !place->archive && lm_same_place(place->host, place->path, path);
}

bool lm_folder_refuse_link(const folder *place, const char *path, loam_error *error)
{
    const loam_file_hooks *files = &place->host->files;
    return !files->is_link || !files->is_link(files->context, path) ||
           FAIL(error, LOAM_ERROR_FILE, "%s is a link, which Loam does not follow; use a copy of what it leads to",
                path);
}

bool lm_folder_lock(const folder *place, const char *path, loam_lock_mode mode, folder_lock *lock, loam_error *error)
{
    const loam_file_hooks *files = &place->file_host->files;
    if (!files->lock || lock->held) {
        return true;
    }
    lock->held = files->lock(files->context, path, mode, &lock->handle, error);
    return lock->held;
}

void lm_folder_unlock(const folder *place, folder_lock *lock)
{
    if (lock->held) {
        place->file_host->files.unlock(place->file_host->files.context, lock->handle);
        lock->held = false;
    }
}

static void close_archive(folder *place)
{
    lm_archive_destroy(place->archive);
    place->archive = NULL;
    place->host = place->file_host;
}

// The ending has "loam-" in it, since browsers use a plain ".part" for a download in progress.
folder_path lm_path_beside_archive(const folder *place, const char *ending)
{
    folder_path path;
    snprintf(path.text, sizeof path.text, "%s.loam-%s", place->path, ending);
    return path;
}

void lm_folder_stop_writing(folder *place)
{
    const loam_file_hooks *files = &place->file_host->files;
    if (place->writing.held && lm_names_archive(place->path)) {
        files->remove(files->context, lm_path_beside_archive(place, "lock").text, &(loam_error){0});
    }
    lm_folder_unlock(place, &place->writing);
}

void lm_folder_drop_anchor(folder *place)
{
    if (atomic_exchange(&place->has_anchor, false)) {
        lm_anchor_close(place->anchor);
    }
}

void lm_folder_close(folder *place)
{
    close_archive(place);
    lm_folder_unlock(place, &place->reading);
    lm_folder_stop_writing(place);
    lm_folder_drop_anchor(place);
}

void lm_folder_begin_reading(folder *place)
{
    const folder_path data = lm_folder_path(place, DATA_FOLDER);
    // Failure is ignored: version control drops an empty data/, and then there are no files to protect.
    lm_folder_lock(place, data.text, LOAM_LOCK_SHARED, &place->reading, NULL);
    if (!place->has_anchor && lm_reads_disk(&place->host->files)) {
        place->has_anchor = lm_anchor_open(data.text, &place->anchor);
    }
}

// The file that is read first: world.json, or the archive.
static folder_path first_file(const folder *place)
{
    folder_path path = lm_manifest_path(place);
    if (lm_names_archive(place->path)) {
        snprintf(path.text, sizeof path.text, "%s", place->path);
    }
    return path;
}

bool lm_folder_is_web_page(const folder *place)
{
    const loam_file_hooks *files = &place->file_host->files;
    const folder_path path = first_file(place);
    char start[256] = "";
    uint64_t size = 0;
    loam_error ignored;
    if (!files->read || !files->measure(files->context, path.text, &size, &ignored) ||
        !files->read(files->context, path.text, 0, start, (size_t)MIN(size, sizeof start - 1), &ignored)) {
        return false;
    }
    const char *text = start + length_of_mark(start);
    text += strspn(text, " \t\r\n");
    // HTML starts with a tag, a comment or a doctype. Text that starts with "<<" is a merge conflict, which counts as
    // damage.
    return text[0] == '<' && text[1] != '<';
}

bool lm_folder_exists(const folder *place, bool *exists, loam_error *error)
{
    const loam_file_hooks *files = &place->file_host->files;
    uint64_t size = 0;
    loam_error caught;
    const bool has_file = files->measure(files->context, first_file(place).text, &size, &caught);
    *exists = has_file && !lm_folder_is_web_page(place);
    return has_file || caught.code == LOAM_ERROR_MISSING || pass_error(error, &caught);
}

bool lm_folder_start_archive(folder *place, loam_error *error)
{
    close_archive(place);
    place->archive = lm_archive_create(place->file_host, place->path, error);
    place->host = place->archive ? lm_archive_host(place->archive) : place->host;
    return place->archive != NULL;
}

bool lm_folder_open(folder *place, loam_error *error)
{
    if (!lm_names_archive(place->path)) {
        const bool is_whole = lm_folder_refuse_link(place, lm_folder_path(place, DATA_FOLDER).text, error);
        if (is_whole) {
            lm_folder_begin_reading(place);
        }
        return is_whole;
    }
    size_t size = 0;
    uint8_t *bytes = lm_folder_read_replaceable(place, place->path, &size, error);
    const bool done =
        bytes && lm_folder_start_archive(place, error) && lm_archive_unpack(place->archive, bytes, size, error);
    lm_release(&place->host->allocator, bytes);
    return done;
}

// If a file in data/ was not found by its path, the folder may have been renamed. Returns the name under which to try
// the anchor, or NULL if that does not apply.
static const char *anchored_name(const folder *place, const char *path, const loam_error *failure)
{
    const char *inner = path + MIN(strlen(place->path), strlen(path));
    const size_t length = strlen("/" DATA_FOLDER "/");
    return place->has_anchor && failure->code == LOAM_ERROR_MISSING && strncmp(inner, "/" DATA_FOLDER "/", length) == 0
               ? inner + length
               : NULL;
}

// Refuses links within the world. The world's own path is the user's choice, and may be a link.
static bool stays_inside(const folder *place, const char *path, loam_error *error)
{
    return strcmp(path, place->path) == 0 || lm_folder_refuse_link(place, path, error);
}

bool lm_folder_measure(const folder *place, const char *path, uint64_t *size, loam_error *error)
{
    const loam_file_hooks *files = &place->host->files;
    loam_error caught;
    if (!stays_inside(place, path, error)) {
        return false;
    }
    if (files->measure(files->context, path, size, &caught)) {
        return true;
    }
    const char *name = anchored_name(place, path, &caught);
    return (name && lm_anchor_measure(place->anchor, name, size)) || pass_error(error, &caught);
}

bool lm_folder_read(const folder *place, const char *path, uint64_t offset, void *bytes, size_t size, loam_error *error)
{
    // Every file is first read from its start, so reads of single chunks can skip the check for links.
    if (offset == 0 && !stays_inside(place, path, error)) {
        return false;
    }
    loam_error caught;
    if (!place->host->files.read(place->host->files.context, path, offset, bytes, size, &caught)) {
        const char *name = anchored_name(place, path, &caught);
        if (!name || !lm_anchor_read(place->anchor, name, offset, bytes, size)) {
            return pass_error(error, &caught);
        }
    }
    *place->bytes_read += size;
    return true;
}

void *lm_folder_read_whole(const folder *place, const char *path, size_t *size, loam_error *error)
{
    uint64_t length = 0;
    if (!lm_folder_measure(place, path, &length, error)) {
        return NULL;
    }
    const uint32_t largest = lm_names_archive(path) ? LARGEST_ARCHIVE : LARGEST_WHOLE_FILE;
    if (length > largest) {
        lm_error_set(error, LOAM_ERROR_DAMAGED, "%s is damaged: it is far too large, at over %u MiB", path,
                     largest >> 20);
        return NULL;
    }
    *size = (size_t)length;
    char *bytes = lm_allocate(&place->host->allocator, *size + 1, 1, error);
    if (!bytes || !lm_folder_read(place, path, 0, bytes, *size, error)) {
        lm_release(&place->host->allocator, bytes);
        return NULL;
    }
    bytes[*size] = '\0';
    return bytes;
}

void *lm_folder_read_replaceable(const folder *place, const char *path, size_t *size, loam_error *error)
{
    enum {
        MOST_ATTEMPTS = 16
    };
    for (int32_t attempt = 1;; attempt++) {
        loam_error caught;
        *size = SIZE_MAX;
        void *bytes = lm_folder_read_whole(place, path, size, &caught);
        uint64_t length = 0;
        if (attempt == MOST_ATTEMPTS || *size == SIZE_MAX || !lm_folder_measure(place, path, &length, NULL) ||
            length == *size) {
            if (!bytes) {
                pass_error(error, &caught);
            }
            return bytes;
        }
        lm_release(&place->host->allocator, bytes);
    }
}
