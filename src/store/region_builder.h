// Putting a region file together, chunk by chunk in the order of their slots.
#pragma once

#include "store/region_file.h"

typedef struct region_builder {
    const loam_allocator *allocator;
    region_record record; ///< Whole once the file is written.
    region_header *header;
    uint8_t *bytes;
    size_t size, capacity;
} region_builder;

region_builder lm_builder_begin(const loam_allocator *allocator, loam_chunk_key region_key, uint64_t present,
                                region_header *header);

/// Where the next chunk is to be packed, with room for LARGEST_PACKED_CHUNK; or NULL.
uint8_t *lm_builder_room(region_builder *file, loam_error *error);

/// Takes the chunk that was packed there, up to `end`. The entry's size and checksum are worked out.
void lm_builder_add(region_builder *file, int32_t slot, region_entry entry, const uint8_t *end);

/// Writes the file if `is_ready` and it has any chunk, and frees the bytes. `owner` tells apart the terrains of a
/// world.
bool lm_builder_end(region_builder *file, bool is_ready, const folder *place, uint64_t owner, loam_error *error);
