#include "store/region_builder.h"

#include "base/hash.h"
#include "base/memory.h"
#include "store/folder_write.h"

#include <assert.h>

region_builder lm_builder_begin(const loam_allocator *allocator, loam_chunk_key region_key, uint64_t present,
                                region_header *header)
{
    return (region_builder){.allocator = allocator,
                            .record = {.key = region_key, .present = present},
                            .header = header,
                            .size = lm_region_header_size(present)};
}

uint8_t *lm_builder_room(region_builder *file, loam_error *error)
{
    uint8_t *bytes =
        lm_reserve(file->allocator, file->bytes, &file->capacity, file->size + LARGEST_PACKED_CHUNK, 1, error);
    file->bytes = bytes ? bytes : file->bytes;
    return bytes ? bytes + file->size : NULL;
}

void lm_builder_add(region_builder *file, int32_t slot, region_entry entry, const uint8_t *end)
{
    assert(slot >= 0 && slot < REGION_CHUNKS && has_slot(file->record.present, slot));
    const uint8_t *start = file->bytes + file->size;
    assert(end > start && end - start <= LARGEST_PACKED_CHUNK);
    entry.size = (uint32_t)(end - start);
    entry.checksum = lm_hash(start, entry.size, 0);
    file->header->entries[slot] = entry;
    file->size += entry.size;
}

bool lm_builder_end(region_builder *file, bool is_ready, const folder *place, uint64_t owner, loam_error *error)
{
    bool done = is_ready;
    if (done && file->record.present) {
        lm_region_encode(&file->record, file->header, file->bytes);
        // Regions with the same ground have the same name, so the temporary file is named by owner and key. The owner
        // is mixed in and not used as the seed, since in XXH3 a small seed and a small key can cancel out.
        done = lm_folder_write_blob(place, (blob_name){file->record.name, BLOB_REGION}, file->bytes, file->size,
                                    hash_mix(lm_placed_hash(file->record.key, 0), owner), error);
    }
    lm_release(file->allocator, file->bytes);
    file->bytes = NULL;
    return done;
}
