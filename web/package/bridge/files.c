#include "files.h"

#include <stdio.h>

// src/hooks.ts defines these.
bool host_measure(void *context, const char *path, uint64_t *size, loam_error *error);
bool host_read(void *context, const char *path, uint64_t offset, void *bytes, size_t size, loam_error *error);
bool host_write(void *context, const char *path, const void *bytes, size_t size, loam_error *error);
bool host_sync(void *context, const char *path, loam_error *error);
bool host_rename(void *context, const char *from, const char *to, loam_error *error);
bool host_remove(void *context, const char *path, loam_error *error);
bool host_make_folder(void *context, const char *path, loam_error *error);
bool host_list(void *context, const char *path, loam_name_visitor *visit, void *visitor, loam_error *error);
bool host_lock(void *context, const char *path, loam_lock_mode mode, intptr_t *lock, loam_error *error);
void host_unlock(void *context, intptr_t lock);
bool host_same_folder(const char *first, const char *second);
intptr_t host_anchor_open(const char *path);
void host_anchor_close(intptr_t anchor);
bool host_anchor_is_at(intptr_t anchor, const char *path);
bool host_anchor_measure(intptr_t anchor, const char *name, uint64_t *size);
bool host_anchor_read(intptr_t anchor, const char *name, uint64_t offset, void *bytes, size_t size);

loam_file_hooks bridge_files(void *context)
{
    return (loam_file_hooks){.measure = host_measure,
                             .read = host_read,
                             .write = host_write,
                             .sync = host_sync,
                             .rename = host_rename,
                             .remove = host_remove,
                             .make_folder = host_make_folder,
                             .list = host_list,
                             .lock = host_lock,
                             .unlock = host_unlock,
                             .context = context};
}

// The package uses Node's disk, and not Emscripten's file system. So the linker's --wrap replaces the functions of
// base/system.h that touch the disk with those below.
#pragma clang diagnostic ignored "-Wmissing-prototypes"
// NOLINTBEGIN(bugprone-reserved-identifier)

bool __wrap_lm_reads_disk(const loam_file_hooks *files)
{
    return files->read == host_read;
}

// JavaScript has already made the path absolute.
bool __wrap_lm_absolute_path(const char *path, char *absolute, size_t capacity)
{
    return (size_t)snprintf(absolute, capacity, "%s", path) < capacity;
}

bool __wrap_lm_same_folder(const char *first, const char *second)
{
    return host_same_folder(first, second);
}

bool __wrap_lm_anchor_open(const char *path, intptr_t *anchor)
{
    *anchor = host_anchor_open(path);
    return *anchor >= 0;
}

void __wrap_lm_anchor_close(intptr_t anchor)
{
    host_anchor_close(anchor);
}

bool __wrap_lm_anchor_is_at(intptr_t anchor, const char *path)
{
    return host_anchor_is_at(anchor, path);
}

bool __wrap_lm_anchor_measure(intptr_t anchor, const char *name, uint64_t *size)
{
    return host_anchor_measure(anchor, name, size);
}

bool __wrap_lm_anchor_read(intptr_t anchor, const char *name, uint64_t offset, void *bytes, size_t size)
{
    return host_anchor_read(anchor, name, offset, bytes, size);
}

// NOLINTEND(bugprone-reserved-identifier)
