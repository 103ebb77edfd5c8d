#include "formats/export/side_files.h"

#include "formats/io/source.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths/maths.h"

#include <stdlib.h>

// In a browser an export goes to a folder in memory that holds none of the user's files, so there is nothing to guard.
#ifdef __EMSCRIPTEN__
#define KEEPS_A_LIST false
#else
#define KEEPS_A_LIST true
#endif

#define HEADING "Loam's record of the files that it exported here, and so may replace.\n"

enum {
    HASH_DIGITS = 16,
    BLOCK_SIZE = 1 << 18
};

static int compare_hashes(const void *first, const void *second)
{
    const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static void sort_hashes(uint64_t *hashes, size_t count)
{
    if (count > 0) {
        qsort(hashes, count, sizeof *hashes, compare_hashes);
    }
}

static bool holds(const uint64_t *sorted, size_t count, uint64_t hash)
{
    return count > 0 && bsearch(&hash, sorted, count, sizeof hash, compare_hashes);
}

static bool refuse(const char *path, loam_error *error)
{
    return FAIL(error, LOAM_ERROR_FILE,
                "this export would replace %s, which Loam did not write or which has changed since; choose another "
                "name, or give --force",
                path);
}

// Hashes the content at `path` with the file name of `final_path`, which differs while the file is a draft.
static bool hash_file(const side_files *sides, const char *path, const char *final_path, uint64_t *hash,
                      loam_error *error)
{
    const loam_allocator *allocator = &sides->job->host->allocator;
    const loam_file_hooks files = loam_system_files();
    const char *name = lm_file_name(final_path);
    uint64_t size = 0;
    uint8_t *block = lm_allocate(allocator, BLOCK_SIZE, 1, error);
    bool done = block && files.measure(NULL, path, &size, error);
    *hash = lm_hash(name, strlen(name), 0);
    for (uint64_t offset = 0; done && offset < size; offset += BLOCK_SIZE) {
        const size_t count = (size_t)MIN(size - offset, BLOCK_SIZE);
        done = files.read(NULL, path, offset, block, count, error);
        *hash = done ? lm_hash(block, count, *hash) : 0;
    }
    lm_release(allocator, block);
    return done;
}

static bool read_list(side_files *sides, bool *is_ours, loam_error *error)
{
    const loam_allocator *allocator = &sides->job->host->allocator;
    char heading[sizeof HEADING] = "", line[HASH_DIGITS + 2] = "";
    byte_source source;
    bool done = lm_source_open(&source, allocator, (file_input){.name = sides->list_path}, error) &&
                lm_source_read(&source, 0, heading, (size_t)MIN(source.size, strlen(HEADING)), error);
    *is_ours = strcmp(heading, HEADING) == 0;
    for (uint64_t at = strlen(HEADING); done && *is_ours && at + HASH_DIGITS < source.size; at += HASH_DIGITS + 1) {
        done = lm_source_read(&source, at, line, HASH_DIGITS + 1, error) &&
               ARRAY_ADD(allocator, &sides->known, strtoull(line, NULL, 16), error);
    }
    lm_source_close(&source);
    sort_hashes(sides->known.items, sides->known.count);
    return done;
}

bool lm_side_files_begin(side_files *sides, const export_job *job, loam_error *error)
{
    *sides = (side_files){.job = job};
    const char *name = lm_file_name(job->path);
    snprintf(sides->list_path, sizeof sides->list_path, "%.*s.%s.exported", (int)(name - job->path), job->path, name);
    uint64_t size = 0;
    if (!loam_system_files().measure(NULL, sides->list_path, &size, NULL) || size == 0) {
        return true;
    }
    bool is_ours = false;
    return read_list(sides, &is_ours, error) && (is_ours || job->desc.force || refuse(sides->list_path, error));
}

void lm_side_files_end(side_files *sides)
{
    if (sides->job) {
        lm_sink_discard(&sides->list);
        lm_release(&sides->job->host->allocator, sides->known.items);
        lm_release(&sides->job->host->allocator, sides->replaced.items);
        lm_release(&sides->job->host->allocator, sides->written.items);
    }
}

bool lm_side_files_claim(side_files *sides, const char *path, loam_error *error)
{
    if (!KEEPS_A_LIST || !lm_file_exists(path)) {
        return true;
    }
    uint64_t hash = 0;
    if (sides->known.count > 0 && !hash_file(sides, path, path, &hash, error)) {
        return false;
    }
    return holds(sides->known.items, sides->known.count, hash)
               ? ARRAY_ADD(&sides->job->host->allocator, &sides->replaced, hash, error)
               : sides->job->desc.force || refuse(path, error);
}

void lm_side_files_remove_own(const side_files *sides, const char *path)
{
    uint64_t hash = 0;
    if (hash_file(sides, path, path, &hash, NULL) && holds(sides->known.items, sides->known.count, hash)) {
        loam_system_files().remove(NULL, path, NULL);
    }
}

bool lm_side_files_add(side_files *sides, const file_sink *finished, loam_error *error)
{
    uint64_t hash = 0;
    return !KEEPS_A_LIST || (hash_file(sides, lm_sink_draft_path(finished).text, finished->path, &hash, error) &&
                             ARRAY_ADD(&sides->job->host->allocator, &sides->written, hash, error));
}

static bool append_hash(file_sink *list, uint64_t hash, loam_error *error)
{
    char line[HASH_DIGITS + 2];
    snprintf(line, sizeof line, "%016llx\n", (unsigned long long)hash);
    return lm_sink_append(list, line, HASH_DIGITS + 1, error);
}

bool lm_side_files_publish_list(side_files *sides, loam_error *error)
{
    if (sides->written.count == 0) {
        return true;
    }
    file_sink *list = &sides->list;
    bool done = lm_sink_open(list, sides->list_path, error) && lm_sink_append(list, HEADING, strlen(HEADING), error);
    for (size_t i = 0; done && i < sides->written.count; i++) {
        done = append_hash(list, sides->written.items[i], error);
    }
    // Files of an earlier export that this one does not replace are still Loam's, and stay in the list.
    sort_hashes(sides->replaced.items, sides->replaced.count);
    for (size_t i = 0; done && i < sides->known.count; i++) {
        done = holds(sides->replaced.items, sides->replaced.count, sides->known.items[i]) ||
               append_hash(list, sides->known.items[i], error);
    }
    return done && lm_sink_finish(list, error) && lm_sink_publish(list, error);
}
