// Putting a region file together, chunk by chunk in the order of their slots.
#pragma once

#include "store/region_file.h"

typedef struct region_builder {
    const loam_allocator *allocator;
    region_record record; ///< Complete once lm_builder_end has written the file.
    region_header *header;
    uint8_t *bytes;
    size_t size, capacity;
} region_builder;

/// Starts a region that will have the chunks in the bit mask `present`.
region_builder lm_builder_begin(const loam_allocator *allocator, loam_chunk_key region_key, uint64_t present,
                                region_header *header);

/// Returns where to pack the next chunk, with room for LARGEST_PACKED_CHUNK bytes, or NULL.
uint8_t *lm_builder_room(region_builder *file, loam_error *error);

/// Adds the chunk that was packed there, up to `end`. It computes the entry's size and checksum.
void lm_builder_add(region_builder *file, int32_t slot, region_entry entry, const uint8_t *end);

/// Writes the file if `is_ready` and it has any chunk, and frees the bytes. `owner` must differ among a world's
/// terrains.
bool lm_builder_end(region_builder *file, bool is_ready, const folder *place, uint64_t owner, loam_error *error);
