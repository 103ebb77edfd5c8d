#pragma once

#include <loam/base.h>

#define MANIFEST_FILE "world.json"
#define NEXT_MANIFEST_FILE "world.json.part"
#define DATA_FOLDER "data"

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

/// Whether a name in data/ is one that Loam gives. Temporary files are of no use once a save is done.
bool lm_is_blob_name(const char *name, uint64_t *hash, bool *is_temporary);

/// The same for a path from the top of a world folder.
bool lm_is_world_file(const char *path);
