#include "store/region_file.h"

#include "base/error.h"
#include "base/hash.h"

#include <inttypes.h>
#include <string.h>

static const char mark[8] = {'L', 'O', 'A', 'M', 'R', 'G', 'N', '1'};

enum {
    FIXED_SIZE = sizeof mark + 2 * sizeof(uint64_t),
    LARGEST_HEADER = FIXED_SIZE + REGION_CHUNKS * sizeof(region_entry)
};

_Static_assert(sizeof(region_entry) == 32 && sizeof(region_record) == 56, "these lie in files, with no padding");

uint64_t lm_placed_hash(loam_chunk_key key, uint64_t chunk_hash)
{
    return lm_hash(&key, sizeof key, chunk_hash);
}

size_t lm_region_header_size(uint64_t present)
{
    return FIXED_SIZE + (size_t)__builtin_popcountll(present) * sizeof(region_entry);
}

// Computes the record's totals and the chunks' offsets. The name leaves out packed sizes and checksums, which another
// version of zstd might change.
static void summarise(region_record *record, region_header *header)
{
    *record = (region_record){.key = record->key, .present = record->present, .range = NO_RANGE};
    record->name = record->present;
    header->file_size = (uint32_t)lm_region_header_size(record->present);
    for (int32_t slot = 0; slot < REGION_CHUNKS; slot++) {
        if (has_slot(record->present, slot)) {
            const region_entry *entry = &header->entries[slot];
            record->name = lm_hash(entry, offsetof(region_entry, size), record->name);
            record->hash += lm_placed_hash(key_in_region(record->key, slot), entry->hash);
            record->holes += entry->holes;
            record->range = join_ranges(record->range, entry->range);
            header->offsets[slot] = header->file_size;
            header->file_size += entry->size;
        }
    }
}

void lm_region_encode(region_record *record, region_header *header, uint8_t *bytes)
{
    summarise(record, header);
    memcpy(bytes, mark, sizeof mark);
    memcpy(bytes + sizeof mark, &record->present, sizeof record->present);
    size_t length = sizeof mark + sizeof record->present;
    for (int32_t slot = 0; slot < REGION_CHUNKS; slot++) {
        if (has_slot(record->present, slot)) {
            memcpy(bytes + length, &header->entries[slot], sizeof(region_entry));
            length += sizeof(region_entry);
        }
    }
    const uint64_t checksum = lm_hash(bytes, length, 0);
    memcpy(bytes + length, &checksum, sizeof checksum);
}

bool lm_region_read_header(const folder *place, const region_record *record, region_header *header, loam_error *error)
{
    const folder_path path = lm_blob_path(place, (blob_name){record->name, BLOB_REGION});
    const size_t size = lm_region_header_size(record->present);
    uint8_t bytes[LARGEST_HEADER];
    if (!lm_folder_read(place, path.text, 0, bytes, size, error)) {
        return false;
    }
    bool sound = true;
    const uint8_t *next = bytes + sizeof mark + sizeof record->present;
    for (int32_t slot = 0; slot < REGION_CHUNKS; slot++) {
        if (has_slot(record->present, slot)) {
            region_entry *entry = &header->entries[slot];
            memcpy(entry, next, sizeof *entry);
            next += sizeof *entry;
            sound = sound && entry->size > 0 && entry->size <= LARGEST_PACKED_CHUNK &&
                    entry->range.low >= NO_RANGE.high && entry->range.high <= NO_RANGE.low;
        }
    }
    // The header is sound if encoding its entries again gives the same bytes, and it agrees with the index.
    region_record found = *record;
    uint8_t expected[LARGEST_HEADER];
    lm_region_encode(&found, header, expected);
    if (!sound || memcmp(bytes, expected, size) != 0 || found.name != record->name || found.hash != record->hash) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "%s is damaged: its header fails its checksum", path.text);
    }
    return true;
}

bool lm_region_check_size(const folder *place, const region_record *record, const region_header *header,
                          loam_error *error)
{
    const folder_path path = lm_blob_path(place, (blob_name){record->name, BLOB_REGION});
    uint64_t size = 0;
    if (!lm_folder_measure(place, path.text, &size, error)) {
        return false;
    }
    return size == header->file_size ||
           FAIL(error, LOAM_ERROR_DAMAGED, "%s is %s: it has %" PRIu64 " bytes, and should have %u", path.text,
                size < header->file_size ? "cut short" : "damaged", size, header->file_size);
}

void lm_error_name_region(loam_chunk_key region_key, loam_error *error)
{
    if (!error || error->code == LOAM_ERROR_MEMORY || error->code == LOAM_ERROR_PENDING) {
        return;
    }
    const loam_error cause = *error;
    lm_error_set(error, cause.code, "region (%d, %d) of level %d: %s; %s", region_key.x, region_key.z, region_key.level,
                 cause.message,
                 cause.code == LOAM_ERROR_MISSING ? "if the world has changed open it again, else restore that file"
                                                  : "restore that file from a copy");
}
