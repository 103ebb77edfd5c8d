// A world folder: world.json, and beside it data/, whose files are named by their content and never change.
//
// Readers hold a shared lock on data/, and the one writer an exclusive lock on the folder. The writer of a
// world in one file locks an empty folder beside it, which is there only while it saves.
#pragma once

#include "store/archive.h"
#include "store/file_names.h"

#include <stdatomic.h>

enum {
    LONGEST_PATH = 1024,
    LARGEST_WHOLE_FILE = 256 << 20
};

typedef struct folder_path {
    char text[LONGEST_PATH + 64];
} folder_path;

typedef struct folder_lock {
    bool held;
    intptr_t handle;
} folder_lock;

typedef struct folder {
    const loam_world_desc *host;
    archive *archive; ///< Of a world in one file. `host` is then the archive's, and `file_host` reaches the file.
    const loam_world_desc *file_host;
    _Atomic uint64_t *bytes_read;
    char path[LONGEST_PATH];
    folder_lock reading, writing;
    _Atomic bool has_anchor;
    intptr_t anchor; ///< On data/, where that is on the system's disk.
    bool was_made;   ///< By lm_folder_claim, and has not yet held a world.
} folder;

/// Touches no file.
bool lm_folder_init(folder *place, const loam_world_desc *host, _Atomic uint64_t *bytes_read, const char *path,
                    loam_error *error);

/// Lets go of its locks, and of its archive.
void lm_folder_close(folder *place);

/// Whether a path leads to the folder whose files this one reads, as it does after that has been renamed to it.
bool lm_folder_is_at(const folder *place, const char *path);

/// Whether two paths of this host lead to one place.
bool lm_same_place(const loam_world_desc *host, const char *first, const char *second);

folder_path lm_folder_path(const folder *place, const char *name);
folder_path lm_manifest_path(const folder *place);
folder_path lm_blob_path(const folder *place, blob_name name);

/// Whether there is a world.json, or the one file, that is no web page.
bool lm_folder_exists(const folder *place, bool *exists, loam_error *error);

/// Whether HTML stands in the place of world.json, or of the one file. Many web hosts answer a path that they lack with
/// their index.html, so that counts as no world.
bool lm_folder_is_web_page(const folder *place);

/// Keeps every writer from removing files until the folder is closed. A world in one file is read whole.
bool lm_folder_open(folder *place, loam_error *error);

void lm_folder_stop_writing(folder *place);

/// Fails where a path is a symbolic link, by which a folder from someone else could lead anywhere. Reading checks this,
/// and writing replaces the name.
bool lm_folder_refuse_link(const folder *place, const char *path, loam_error *error);

bool lm_folder_measure(const folder *place, const char *path, uint64_t *size, loam_error *error);
bool lm_folder_read(const folder *place, const char *path, uint64_t offset, void *bytes, size_t size,
                    loam_error *error);

/// A whole file, with a zero after it, from the host's allocator.
void *lm_folder_read_whole(const folder *place, const char *path, size_t *size, loam_error *error);

/// The same for a file that a save may replace between measuring and reading it. It is then read again.
void *lm_folder_read_replaceable(const folder *place, const char *path, size_t *size, loam_error *error);

// The rest is for folder_claim.c and folder_write.c.

bool lm_folder_lock(const folder *place, const char *path, loam_lock_mode mode, folder_lock *lock, loam_error *error);

void lm_folder_unlock(const folder *place, folder_lock *lock);

void lm_folder_begin_reading(folder *place);

void lm_folder_drop_anchor(folder *place);

bool lm_folder_start_archive(folder *place, loam_error *error);

folder_path lm_path_beside_archive(const folder *place, const char *ending);
