// A delta is the mark, then for each terrain a JSON object closed by a zero and that terrain's chunks, then a checksum.
// Caves follow their heightfield, whose object says "has_caves".
#pragma once

#include <stdint.h>

/// Its last character is the version.
#define DELTA_MARK "LOAMDLT1"

enum {
    DELTA_MARK_SIZE = sizeof DELTA_MARK - 1
};

/// Followed by `size` packed bytes. A size of 0 gives the chunk back to the terrain's fill.
typedef struct delta_chunk {
    int32_t x, y, z;
    uint32_t size;
    uint64_t hash;
} delta_chunk;
