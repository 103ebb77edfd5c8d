// A world folder on disk: opening it, locking it and reading its files. docs/world-format.md describes the contents.
//
// The folder holds world.json and data/, whose files are named by a hash of their content and never change. Programs
// that read the world hold a shared lock on data/, and the one that saves holds an exclusive lock on the folder. For an
// archive (archive.h), it locks an empty folder beside the file, which exists only during the save.
//
// folder_claim.h takes the lock for saving, and folder_write.h writes the files.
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
    /// Set for an archive. `host` then reaches its members, and `file_host` the tar file itself.
    archive *archive;
    const loam_world_desc *file_host;
    _Atomic uint64_t *bytes_read; ///< A counter that each read adds to.
    char path[LONGEST_PATH];
    folder_lock reading, writing;
    _Atomic bool has_anchor;
    /// A handle on data/, if it is on the system's disk, so that reading survives a rename of the folder.
    intptr_t anchor;
    bool was_made; ///< lm_folder_claim created the folder, and no world has been saved in it yet.
} folder;

/// Sets up the struct for a path, without touching any file.
bool lm_folder_init(folder *place, const loam_world_desc *host, _Atomic uint64_t *bytes_read, const char *path,
                    loam_error *error);

/// Releases the folder's locks, anchor and archive.
void lm_folder_close(folder *place);

/// Whether `path` leads to the folder that `place` reads from, even if that folder has been renamed since it was
/// opened.
bool lm_folder_is_at(const folder *place, const char *path);

/// Whether two paths of this host lead to one place.
bool lm_same_place(const loam_world_desc *host, const char *first, const char *second);

folder_path lm_folder_path(const folder *place, const char *name);
folder_path lm_manifest_path(const folder *place);
folder_path lm_blob_path(const folder *place, blob_name name);

/// Whether world.json, or the archive, exists and is not a web page.
bool lm_folder_exists(const folder *place, bool *exists, loam_error *error);

/// Whether world.json, or the archive, turns out to be HTML. Many web hosts answer any unknown path with their
/// index.html, so that counts as no world.
bool lm_folder_is_web_page(const folder *place);

/// Opens the folder for reading, which keeps other programs from deleting its files until it is closed. An archive is
/// read into memory whole.
bool lm_folder_open(folder *place, loam_error *error);

/// Releases the lock that lm_folder_claim took.
void lm_folder_stop_writing(folder *place);

/// Fails if a path is a symbolic link, through which a folder from someone else could lead anywhere. Reading checks
/// this. Writing need not, since it replaces the link.
bool lm_folder_refuse_link(const folder *place, const char *path, loam_error *error);

bool lm_folder_measure(const folder *place, const char *path, uint64_t *size, loam_error *error);
bool lm_folder_read(const folder *place, const char *path, uint64_t offset, void *bytes, size_t size,
                    loam_error *error);

/// Reads a whole file into memory from the host's allocator, and adds a zero byte after it.
void *lm_folder_read_whole(const folder *place, const char *path, size_t *size, loam_error *error);

/// Like lm_folder_read_whole, for a file that a save may replace while it is read. It retries if the size has changed.
void *lm_folder_read_replaceable(const folder *place, const char *path, size_t *size, loam_error *error);

// The rest is for folder_claim.c and folder_write.c.

/// Succeeds at once if the lock is held already, or if the host's hooks have no locks.
bool lm_folder_lock(const folder *place, const char *path, loam_lock_mode mode, folder_lock *lock, loam_error *error);

void lm_folder_unlock(const folder *place, folder_lock *lock);

/// Takes the shared lock and the anchor on data/, where it can.
void lm_folder_begin_reading(folder *place);

void lm_folder_drop_anchor(folder *place);

/// Replaces the folder's archive with an empty one.
bool lm_folder_start_archive(folder *place, loam_error *error);

/// The path of a temporary file or folder next to an archive: PATH.loam-ENDING.
folder_path lm_path_beside_archive(const folder *place, const char *ending);
