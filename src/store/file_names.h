// The names of the files in a world folder, and telling them from other people's files.
#pragma once

#include <loam/base.h>

#define MANIFEST_FILE "world.json"
#define NEXT_MANIFEST_FILE "world.json.part"
#define DATA_FOLDER "data"

/// A blob is a file in data/. Its name is a hash in 16 hexadecimal digits, with an extension for its kind.
typedef enum blob_kind {
    BLOB_REGION,
    BLOB_INDEX,
    BLOB_ASSET,
    BLOB_SEGMENT,
    BLOB_NOTE ///< An entry of the journal (journal.h).
} blob_kind;

extern const char *const lm_blob_extensions[BLOB_NOTE + 1];

typedef struct blob_name {
    uint64_t hash;
    blob_kind kind;
} blob_name;

/// Whether a name in data/ is one that Loam gives. `is_temporary` marks partial files and journal notes, which are of
/// no use once a save is done.
bool lm_is_blob_name(const char *name, uint64_t *hash, bool *is_temporary);

/// Whether a path, relative to a world folder, is that of one of Loam's files.
bool lm_is_world_file(const char *path);
