#include "store/index_file.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/text/json.h"
#include "store/folder_write.h"
#include "store/manifest.h"

#include <stdlib.h>
#include <string.h>

/// An index file covers 32 x 32 regions of level 0.
enum {
    INDEX_SHIFT = 5
};

typedef struct square {
    int32_t at[3];
} square;

static square square_of(loam_chunk_key key)
{
    const int64_t scale = (int64_t)1 << key.level;
    return (square){{(int32_t)(key.x * scale >> INDEX_SHIFT), (int32_t)(key.y * scale >> (INDEX_SHIFT + REGION_SHIFT)),
                     (int32_t)(key.z * scale >> INDEX_SHIFT)}};
}

static int compare_records(const void *first, const void *second)
{
    const loam_chunk_key a = ((const region_record *)first)->key;
    const loam_chunk_key b = ((const region_record *)second)->key;
    const square p = square_of(a);
    const square q = square_of(b);
    const int32_t pairs[][2] = {{p.at[2], q.at[2]}, {p.at[1], q.at[1]}, {p.at[0], q.at[0]}, {a.level, b.level},
                                {a.z, b.z},         {a.y, b.y},         {a.x, b.x}};
    for (int32_t i = 0; i < COUNT_OF(pairs); i++) {
        if (pairs[i][0] != pairs[i][1]) {
            return pairs[i][0] < pairs[i][1] ? -1 : 1;
        }
    }
    return 0;
}

static bool list_file(cJSON *list, square where, uint64_t name, loam_error *error)
{
    cJSON *entry = cJSON_CreateObject();
    return (lm_json_add(list, NULL, entry) && lm_json_add(entry, "at", cJSON_CreateIntArray(where.at, 3)) &&
            lm_json_add(entry, "file", lm_hash_to_json(name))) ||
           FAIL(error, LOAM_ERROR_MEMORY, "out of memory while listing the index");
}

bool lm_index_write(const folder *place, region_record *records, size_t count, cJSON *list, uint64_t *names,
                    size_t *name_count, loam_error *error)
{
    qsort(records, count, sizeof *records, compare_records);
    for (size_t first = 0, end = 0; first < count; first = end) {
        const square where = square_of(records[first].key);
        while (end < count && memcmp(square_of(records[end].key).at, where.at, sizeof where.at) == 0) {
            end++;
        }
        const size_t size = (end - first) * sizeof *records;
        const blob_name name = {lm_hash(records + first, size, 0), BLOB_INDEX};
        if (!lm_folder_write_blob(place, name, records + first, size, name.hash, error) ||
            !list_file(list, where, name.hash, error)) {
            return false;
        }
        names[(*name_count)++] = name.hash;
    }
    return true;
}

region_record *lm_index_read(const folder *place, const cJSON *entry, size_t *count, loam_error *error)
{
    blob_name name = {.kind = BLOB_INDEX};
    if (!lm_hash_from_json(cJSON_GetObjectItemCaseSensitive(entry, "file"), &name.hash)) {
        lm_error_set(error, LOAM_ERROR_DAMAGED, "%s is damaged: an index entry names no file",
                     lm_manifest_path(place).text);
        return NULL;
    }
    const folder_path path = lm_blob_path(place, name);
    size_t size = 0;
    region_record *records = lm_folder_read_whole(place, path.text, &size, error);
    if (records && (size % sizeof *records != 0 || lm_hash(records, size, 0) != name.hash)) {
        lm_error_set(error, LOAM_ERROR_DAMAGED, "%s is damaged: it fails its checksum; restore it from a copy",
                     path.text);
        lm_release(&place->host->allocator, records);
        return NULL;
    }
    *count = size / sizeof *records;
    return records;
}
