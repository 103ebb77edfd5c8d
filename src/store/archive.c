#include "store/archive.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/system.h"
#include "store/file_names.h"
#include "store/tar.h"

#include <stdlib.h>
#include <string.h>

/// The folder that `tar -x` makes.
#define TOP "world.loam"

typedef struct member {
    char name[TAR_NAME_SIZE];
    uint8_t *bytes;
    size_t size;
    size_t arrival; ///< Its position in the tar file. Of two members with one name, the later wins.
} member;

struct archive {
    loam_world_desc host;
    const char *path;
    system_mutex mutex;
    member *members; ///< Sorted by name.
    size_t count, capacity;
    tar_member foreign_file;
};

static const char *name_in(const archive *files, const char *path)
{
    const size_t length = strlen(files->path);
    return strncmp(path, files->path, length) == 0 && path[length] == '/' ? path + length + 1 : "";
}

// The index at which a member is, or would be inserted.
static size_t place_of(const archive *files, const char *name)
{
    size_t first = 0;
    for (size_t end = files->count; first < end;) {
        const size_t middle = (first + end) / 2;
        if (strcmp(files->members[middle].name, name) < 0) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

static member *find(const archive *files, const char *name, loam_error *error)
{
    const size_t place = place_of(files, name);
    if (place < files->count && strcmp(files->members[place].name, name) == 0) {
        return &files->members[place];
    }
    lm_error_set(error, LOAM_ERROR_MISSING, "%s holds no %s", files->path, name);
    return NULL;
}

static void drop(archive *files, member *dropped)
{
    if (dropped) {
        lm_release(&files->host.allocator, dropped->bytes);
        files->count--;
        memmove(dropped, dropped + 1, (size_t)(files->members + files->count - dropped) * sizeof *dropped);
    }
}

// Adds a member at the end. The caller restores the sorted order.
static bool append(archive *files, const char *name, const void *bytes, size_t size, loam_error *error)
{
    if (strlen(name) >= TAR_NAME_SIZE) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED, "the name %s is too long for %s", name, files->path);
    }
    const loam_allocator *allocator = &files->host.allocator;
    member made = {.bytes = lm_allocate(allocator, size, 1, error), .size = size, .arrival = files->count};
    if (!made.bytes) {
        return false;
    }
    memcpy(made.name, name, strlen(name));
    memcpy(made.bytes, bytes, size);
    member *members = lm_reserve(allocator, files->members, &files->capacity, files->count + 1, sizeof made, error);
    if (!members) {
        lm_release(allocator, made.bytes);
        return false;
    }
    files->members = members;
    members[files->count++] = made;
    return true;
}

static bool put(archive *files, const char *name, const void *bytes, size_t size, loam_error *error)
{
    if (!append(files, name, bytes, size, error)) {
        return false;
    }
    const member made = files->members[--files->count];
    drop(files, find(files, name, NULL));
    const size_t place = place_of(files, name);
    memmove(files->members + place + 1, files->members + place, (files->count++ - place) * sizeof made);
    files->members[place] = made;
    return true;
}

static bool measure_member(void *context, const char *path, uint64_t *size, loam_error *error)
{
    archive *files = context;
    lm_mutex_lock(&files->mutex);
    const member *found = find(files, name_in(files, path), error);
    *size = found ? found->size : 0;
    lm_mutex_unlock(&files->mutex);
    return found != NULL;
}

static bool read_member(void *context, const char *path, uint64_t offset, void *bytes, size_t size, loam_error *error)
{
    archive *files = context;
    lm_mutex_lock(&files->mutex);
    const member *found = find(files, name_in(files, path), error);
    const bool done = found && ((offset <= found->size && size <= found->size - offset) ||
                                FAIL(error, LOAM_ERROR_DAMAGED, "%s is cut short", path));
    if (done) {
        memcpy(bytes, found->bytes + offset, size);
    }
    lm_mutex_unlock(&files->mutex);
    return done;
}

static bool write_member(void *context, const char *path, const void *bytes, size_t size, loam_error *error)
{
    archive *files = context;
    lm_mutex_lock(&files->mutex);
    const bool done = put(files, name_in(files, path), bytes, size, error);
    lm_mutex_unlock(&files->mutex);
    return done;
}

static bool rename_member(void *context, const char *from, const char *to, loam_error *error)
{
    archive *files = context;
    lm_mutex_lock(&files->mutex);
    const member *found = find(files, name_in(files, from), error);
    const bool done = found && put(files, name_in(files, to), found->bytes, found->size, error);
    if (done) {
        drop(files, find(files, name_in(files, from), NULL));
    }
    lm_mutex_unlock(&files->mutex);
    return done;
}

static bool remove_member(void *context, const char *path, loam_error *error)
{
    archive *files = context;
    lm_mutex_lock(&files->mutex);
    member *found = find(files, name_in(files, path), error);
    const bool done = found != NULL;
    drop(files, found);
    lm_mutex_unlock(&files->mutex);
    return done;
}

// Goes from the last name to the first, so that the visitor may remove the member that it is given.
static bool list_members(void *context, const char *path, loam_name_visitor *visit, void *visitor, loam_error *error)
{
    (void)error;
    archive *files = context;
    const char *inner = name_in(files, path);
    const size_t length = strlen(inner);
    for (size_t i = files->count; i-- > 0;) {
        const member listed = files->members[i];
        if (strncmp(listed.name, inner, length) == 0 && listed.name[length] == '/') {
            visit(visitor, listed.name + length + 1);
        }
    }
    return true;
}

// The hook for make_folder and sync. Folders are only prefixes of names, and nothing is durable until it is packed.
static bool do_nothing(void *context, const char *path, loam_error *error)
{
    (void)context;
    (void)path;
    (void)error;
    return true;
}

bool lm_names_archive(const char *path)
{
    const char *extension = path ? strrchr(path, '.') : NULL;
    return extension && strcmp(extension, ".tar") == 0;
}

archive *lm_archive_create(const loam_world_desc *host, const char *path, loam_error *error)
{
    archive *files = lm_allocate(&host->allocator, 1, sizeof *files, error);
    if (files) {
        *files = (archive){.host = *host, .path = path};
        files->host.files = (loam_file_hooks){.measure = measure_member,
                                              .read = read_member,
                                              .write = write_member,
                                              .sync = do_nothing,
                                              .rename = rename_member,
                                              .remove = remove_member,
                                              .make_folder = do_nothing,
                                              .list = list_members,
                                              .context = files};
        lm_mutex_init(&files->mutex);
    }
    return files;
}

void lm_archive_destroy(archive *files)
{
    if (!files) {
        return;
    }
    const loam_allocator allocator = files->host.allocator;
    for (size_t i = 0; i < files->count; i++) {
        lm_release(&allocator, files->members[i].bytes);
    }
    lm_release(&allocator, files->members);
    lm_mutex_destroy(&files->mutex);
    lm_release(&allocator, files);
}

const loam_world_desc *lm_archive_host(const archive *files)
{
    return &files->host;
}

// Leaves the folder of the first world.json in `top`, with its closing slash.
static bool find_top(const archive *files, tar_reader reader, tar_member *top, loam_error *error)
{
    const uint8_t *start = reader.next;
    bool is_found = false;
    for (tar_member next; lm_tar_next(&reader, &next);) {
        char *slash = strrchr(next.path, '/');
        char *name = slash ? slash + 1 : next.path;
        if (!is_found && next.is_file && strcmp(name, MANIFEST_FILE) == 0) {
            *name = '\0';
            *top = next;
            is_found = true;
        }
    }
    if (reader.is_damaged) {
        return FAIL(error, LOAM_ERROR_DAMAGED,
                    reader.next == start ? "%s is no tar file, or is cut short" : "%s is damaged or cut short",
                    files->path);
    }
    return is_found || FAIL(error, LOAM_ERROR_DAMAGED, "%s is not a Loam world: it holds no world.json", files->path);
}

static int compare_members(const void *first, const void *second)
{
    const member *a = first, *b = second;
    const int order = strcmp(a->name, b->name);
    return order != 0 ? order : (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

// Sorts the members and drops those that a later one replaces. Inserting each in order would take quadratic time.
static void sort_members(archive *files)
{
    qsort(files->members, files->count, sizeof *files->members, compare_members);
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        if (i + 1 < files->count && strcmp(files->members[i].name, files->members[i + 1].name) == 0) {
            lm_release(&files->host.allocator, files->members[i].bytes);
        } else {
            files->members[kept++] = files->members[i];
        }
    }
    files->count = kept;
}

// The files that macOS adds to folders, and to tar files of them.
static bool is_macos_metadata(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    return strncmp(name, "._", 2) == 0 || strcmp(name, ".DS_Store") == 0;
}

bool lm_archive_unpack(archive *files, const uint8_t *bytes, size_t size, loam_error *error)
{
    tar_reader reader = {.next = bytes, .end = bytes + size};
    tar_member top;
    bool done = find_top(files, reader, &top, error);
    for (tar_member next; done && lm_tar_next(&reader, &next);) {
        const size_t length = strlen(top.path);
        if (next.is_file && strncmp(next.path, top.path, length) == 0 && lm_is_world_file(next.path + length)) {
            done = append(files, next.path + length, next.bytes, next.size, error);
        } else if (next.is_content && !is_macos_metadata(next.path)) {
            files->foreign_file = next;
        }
    }
    if (done) {
        sort_members(files);
    }
    return done;
}

const char *lm_archive_foreign_file(const archive *files)
{
    return files->foreign_file.is_content ? files->foreign_file.path : NULL;
}

uint8_t *lm_archive_pack(archive *files, size_t *size, loam_error *error)
{
    *size = TAR_END;
    for (size_t i = 0; i < files->count; i++) {
        *size += lm_tar_room(files->members[i].size);
    }
    if (*size > LARGEST_ARCHIVE) {
        lm_error_set(error, LOAM_ERROR_UNSUPPORTED, "%s would be over 1 GiB; save this world as a folder", files->path);
        return NULL;
    }
    uint8_t *bytes = lm_allocate_zeroed(&files->host.allocator, *size, 1, error);
    uint8_t *room = bytes;
    for (size_t i = 0; room && i < files->count; i++) {
        const member *next = &files->members[i];
        lm_tar_put(room, TOP, next->name, next->bytes, next->size);
        room += lm_tar_room(next->size);
    }
    return bytes;
}
