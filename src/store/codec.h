// Lossless packing of one chunk's planes. docs/world-format.md describes the bytes.
#pragma once

#include <loam/base.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "World files are little-endian, and are read and written as they lie in memory"
#endif

enum {
    LARGEST_PLANE_SIDE = 65,
    /// Packing adds at most this many bytes to a plane.
    PLANE_OVERHEAD = 64
};

typedef struct byte_writer {
    uint8_t *next;
} byte_writer;

typedef struct byte_reader {
    const uint8_t *next, *end;
} byte_reader;

/// Packs side x side floats. The writer must have room for their size and PLANE_OVERHEAD.
bool lm_pack_floats(const float *values, int32_t side, byte_writer *writer, loam_error *error);
bool lm_unpack_floats(byte_reader *reader, int32_t side, float *values, loam_error *error);

/// Packs `count` items of up to 8 bytes, each byte of them apart from the others.
bool lm_pack_items(const void *items, size_t count, size_t item_size, byte_writer *writer, loam_error *error);
bool lm_unpack_items(byte_reader *reader, size_t count, size_t item_size, void *items, loam_error *error);
