// A region file: up to 8 x 8 packed chunks of one level, behind a header that describes them.
#pragma once

#include <loam/terrain.h>

#include "store/folder.h"

#include <math.h>

enum {
    REGION_SHIFT = 3,
    REGION_SIDE = 1 << REGION_SHIFT,
    REGION_CHUNKS = REGION_SIDE * REGION_SIDE,
    /// No kind of chunk packs to more.
    LARGEST_PACKED_CHUNK = 512 << 10
};

/// The lowest and highest ground. `low` > `high` means that there is none.
typedef struct height_range {
    float low, high;
} height_range;

/// One chunk's entry in the header of a region file.
typedef struct region_entry {
    uint64_t hash; ///< Of the decoded chunk.
    height_range range;
    uint32_t holes;
    uint32_t size;     ///< Of the packed bytes.
    uint64_t checksum; ///< Of the packed bytes.
} region_entry;

/// One region's entry in the index.
typedef struct region_record {
    loam_chunk_key key; ///< Its x and z count regions, not chunks.
    uint64_t present;   ///< Bit 8 z + x is set where that chunk is stored.
    uint64_t name;      ///< The hash that names its file.
    uint64_t hash;      ///< The sum of lm_placed_hash over its chunks.
    uint64_t holes;
    height_range range;
} region_record;

typedef struct region_header {
    region_entry entries[REGION_CHUNKS];
    uint32_t offsets[REGION_CHUNKS];
    uint32_t file_size;
} region_header;

static inline loam_chunk_key region_key_of(loam_chunk_key chunk_key)
{
    return (loam_chunk_key){chunk_key.x >> REGION_SHIFT, chunk_key.y, chunk_key.z >> REGION_SHIFT, chunk_key.level};
}

static inline int32_t slot_of(loam_chunk_key chunk_key)
{
    return (chunk_key.z & (REGION_SIDE - 1)) * REGION_SIDE + (chunk_key.x & (REGION_SIDE - 1));
}

static inline loam_chunk_key key_in_region(loam_chunk_key region_key, int32_t slot)
{
    return (loam_chunk_key){region_key.x * REGION_SIDE + slot % REGION_SIDE, region_key.y,
                            region_key.z * REGION_SIDE + slot / REGION_SIDE, region_key.level};
}

static inline bool has_slot(uint64_t mask, int32_t slot)
{
    return mask >> slot & 1;
}

static const height_range NO_RANGE = {3.0e38f, -3.0e38f};

static inline height_range join_ranges(height_range a, height_range b)
{
    return (height_range){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

/// The smallest range of floats that contains both numbers.
static inline height_range range_holding(double low, double high)
{
    const height_range near = {(float)low, (float)high};
    return (height_range){near.low > low ? nextafterf(near.low, -INFINITY) : near.low,
                          near.high < high ? nextafterf(near.high, INFINITY) : near.high};
}

/// A chunk's share of its terrain's hash. The shares are summed, so an edit can update the hash without visiting other
/// chunks.
uint64_t lm_placed_hash(loam_chunk_key key, uint64_t chunk_hash);

size_t lm_region_header_size(uint64_t present);

/// Given a record's `key` and `present` and the header's entries, this computes the rest of both structs, and writes
/// the header's bytes.
void lm_region_encode(region_record *record, region_header *header, uint8_t *bytes);

bool lm_region_read_header(const folder *place, const region_record *record, region_header *header, loam_error *error);

/// Whether the file is as long as its header says.
bool lm_region_check_size(const folder *place, const region_record *record, const region_header *header,
                          loam_error *error);

/// Adds to an error which region it is about, and what the user can do.
void lm_error_name_region(loam_chunk_key region_key, loam_error *error);
