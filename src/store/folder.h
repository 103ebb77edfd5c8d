// A world folder: world.json, and beside it data/, whose files are named by their content and never change.
//
// Readers hold a shared lock on data/, and the one writer an exclusive lock on the folder. The writer of a
// world in one file locks an empty folder beside it, which is there only while it saves.
#pragma once

#include "store/archive.h"

#include <stdatomic.h>

#define MANIFEST_FILE "world.json"
#define NEXT_MANIFEST_FILE "world.json.part"
#define DATA_FOLDER "data"

enum {
    LONGEST_PATH = 1024,
    LARGEST_WHOLE_FILE = 256 << 20
};

typedef struct folder_path {
    char text[LONGEST_PATH + 64];
} folder_path;

typedef enum blob_kind {
    BLOB_REGION,
    BLOB_INDEX,
    BLOB_ASSET,
    BLOB_SEGMENT,
    BLOB_NOTE ///< Of the journal.
} blob_kind;

extern const char *const lm_blob_extensions[BLOB_NOTE + 1];

typedef struct blob_name {
    uint64_t hash;
    blob_kind kind;
} blob_name;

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

/// Becomes the writer, making the folder if need be. Refuses one that holds anything but a world or the start of one.
/// What is there can then be read, until lm_folder_begin_saving.
bool lm_folder_claim(folder *place, loam_error *error);
bool lm_folder_begin_saving(folder *place, loam_error *error);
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

/// Makes a blob durable under its name, unless these very bytes are there. Safe from any thread and any process;
/// `writer` must differ among those that run at once.
bool lm_folder_write_blob(const folder *place, blob_name name, const void *bytes, size_t size, uint64_t writer,
                          loam_error *error);

/// The one step that makes a save count. `replaced` tells whether the new text is in place, even after a failure.
bool lm_folder_commit(folder *place, const char *manifest, bool *replaced, loam_error *error);

/// Removes the blobs that are not in `kept`, which it sorts, and what interrupted writes have left. It does nothing
/// while there are other readers: a later save will.
void lm_folder_sweep(folder *place, uint64_t *kept, size_t count);

/// After a failed first save, takes away the folder that lm_folder_claim made.
void lm_folder_abandon(folder *place);
