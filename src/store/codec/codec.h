// Lossless compression of one chunk's planes. docs/world-format.md describes the bytes. floats_kernel.c has the codec
// for smooth planes, and items.c all that uses zstd.
#pragma once

#include <loam/hooks.h>

#include "base/bytes.h"
#include "base/simd.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "World files are little-endian, and are read and written as they lie in memory"
#endif

enum {
    LARGEST_PLANE_SIDE = 65,
    /// A writer must have room for a plane's own size and this much more.
    PLANE_OVERHEAD = 4096
};

/// Zigzag encoding: 0, -1, 1, -2 ... become 0, 1, 2, 3 ...
static inline uint32_t zigzag(uint32_t value)
{
    return value << 1 ^ (uint32_t)((int32_t)value >> 31);
}

static inline uint32_t unzigzag(uint32_t value)
{
    return value >> 1 ^ (0u - (value & 1));
}

/// For side x side values that vary smoothly, such as heights.
DECLARE_KERNEL(void, lm_pack_floats, (const float *values, int32_t side, byte_writer *writer));
DECLARE_KERNEL(bool, lm_unpack_floats, (byte_reader * reader, int32_t side, float *values, loam_error *error));

/// For `count` items of up to 8 bytes that come in patches, such as paint. The items are split into byte planes, and
/// each is compressed by itself.
bool lm_pack_items(const loam_allocator *allocator, const void *items, size_t count, size_t item_size,
                   byte_writer *writer, loam_error *error);
bool lm_unpack_items(const loam_allocator *allocator, byte_reader *reader, size_t count, size_t item_size, void *items,
                     loam_error *error);

/// Writes one zstd frame of fewer than `size` bytes. Where the bytes do not shrink, it succeeds and writes nothing.
bool lm_compress(const loam_allocator *allocator, const void *bytes, size_t size, byte_writer *writer,
                 loam_error *error);

/// Fails unless the frame holds exactly `size` bytes.
bool lm_decompress(const loam_allocator *allocator, byte_reader frame, void *bytes, size_t size, loam_error *error);
