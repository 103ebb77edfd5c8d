#include "store/file_names.h"

#include <stdlib.h>
#include <string.h>

const char *const lm_blob_extensions[] = {[BLOB_REGION] = ".region",
                                          [BLOB_INDEX] = ".index",
                                          [BLOB_ASSET] = ".asset",
                                          [BLOB_SEGMENT] = ".segment",
                                          [BLOB_NOTE] = ".note"};

enum {
    HASH_DIGITS = 16
};

bool lm_is_blob_name(const char *name, uint64_t *hash, bool *is_temporary)
{
    if (strspn(name, "0123456789abcdef") != HASH_DIGITS) {
        return false;
    }
    const char *extension = name + HASH_DIGITS;
    *hash = strtoull(name, NULL, 16);
    *is_temporary = strcmp(extension, ".part") == 0 || strcmp(extension, lm_blob_extensions[BLOB_NOTE]) == 0;
    bool is_known = *is_temporary;
    for (int32_t kind = 0; kind < BLOB_NOTE; kind++) {
        is_known = is_known || strcmp(extension, lm_blob_extensions[kind]) == 0;
    }
    return is_known;
}

bool lm_is_world_file(const char *path)
{
    const size_t length = strlen(DATA_FOLDER "/");
    uint64_t hash = 0;
    bool is_temporary = false;
    return strcmp(path, MANIFEST_FILE) == 0 || strcmp(path, NEXT_MANIFEST_FILE) == 0 ||
           (strncmp(path, DATA_FOLDER "/", length) == 0 && lm_is_blob_name(path + length, &hash, &is_temporary));
}
