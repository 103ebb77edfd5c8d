// All that goes through zstd: planes that come in patches, and the frames of deltas.
#include "base/error.h"
#include "base/memory.h"
#include "store/codec/codec.h"

#include <assert.h>

// For contexts with an allocator, which zstd has exported unchanged since version 1.0.
#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>
#include <zstd_errors.h>

enum {
    LARGEST_PLANE = LARGEST_PLANE_SIDE * LARGEST_PLANE_SIDE,
    ZSTD_LEVEL = 1 ///< web/CMakeLists.txt leaves out what higher levels need.
};

static bool malformed(loam_error *error)
{
    return FAIL(error, LOAM_ERROR_DAMAGED, "a chunk does not decode");
}

static void *allocate_for_zstd(void *allocator, size_t size)
{
    return lm_allocate(allocator, size, 1, NULL);
}

static void release_for_zstd(void *allocator, void *block)
{
    lm_release(allocator, block);
}

static ZSTD_customMem memory_from(const loam_allocator *allocator)
{
    return (ZSTD_customMem){allocate_for_zstd, release_for_zstd, (void *)allocator};
}

// `room` must have ZSTD_COMPRESSBOUND(size) bytes. With less, whether a frame just fits would depend on the word size,
// and 32-bit and 64-bit machines would write different bytes. Writes nothing if the bytes do not shrink.
static bool compress(ZSTD_CCtx *context, const void *bytes, size_t size, void *room, byte_writer *writer,
                     loam_error *error)
{
    const size_t packed =
        context ? ZSTD_compressCCtx(context, room, ZSTD_COMPRESSBOUND(size), bytes, size, ZSTD_LEVEL) : 0;
    if (!context || ZSTD_getErrorCode(packed) == ZSTD_error_memory_allocation) {
        return FAIL(error, LOAM_ERROR_MEMORY, "out of memory while packing");
    }
    if (!ZSTD_isError(packed) && packed < size) {
        put_bytes(writer, room, packed);
    }
    return true;
}

bool lm_compress(const loam_allocator *allocator, const void *bytes, size_t size, byte_writer *writer,
                 loam_error *error)
{
    void *room = lm_allocate(allocator, ZSTD_COMPRESSBOUND(size), 1, error);
    ZSTD_CCtx *context = room ? ZSTD_createCCtx_advanced(memory_from(allocator)) : NULL;
    const bool done = room && compress(context, bytes, size, room, writer, error);
    ZSTD_freeCCtx(context);
    lm_release(allocator, room);
    return done;
}

bool lm_decompress(const loam_allocator *allocator, byte_reader frame, void *bytes, size_t size, loam_error *error)
{
    ZSTD_DCtx *context = ZSTD_createDCtx_advanced(memory_from(allocator));
    if (!context) {
        return FAIL(error, LOAM_ERROR_MEMORY, "out of memory while unpacking");
    }
    const size_t unpacked = ZSTD_decompressDCtx(context, bytes, size, frame.next, bytes_left(&frame));
    ZSTD_freeDCtx(context);
    return unpacked == size || FAIL(error, LOAM_ERROR_DAMAGED, "compressed bytes do not decode");
}

// Writes a 16-bit length and that many bytes. A length of 0 means all zeros, `count` means uncompressed, and any other
// a zstd frame.
static bool pack_bytes(ZSTD_CCtx *context, const uint8_t *bytes, size_t count, byte_writer *writer, loam_error *error)
{
    uint8_t *start = writer->next + sizeof(uint16_t);
    byte_writer body = {start};
    if (bytes[0] != 0 || memcmp(bytes, bytes + 1, count - 1) != 0) {
        uint8_t room[ZSTD_COMPRESSBOUND(LARGEST_PLANE)];
        if (!compress(context, bytes, count, room, &body, error)) {
            return false;
        }
        if (body.next == start) {
            put_bytes(&body, bytes, count);
        }
    }
    put_bytes(writer, &(uint16_t){(uint16_t)(body.next - start)}, sizeof(uint16_t));
    *writer = body;
    return true;
}

static bool unpack_bytes(ZSTD_DCtx *context, byte_reader *reader, size_t count, uint8_t *bytes, loam_error *error)
{
    uint16_t length = 0;
    if (!take_bytes(reader, &length, sizeof length) || length > reader->end - reader->next) {
        return malformed(error);
    }
    if (length == 0) {
        memset(bytes, 0, count);
    } else if (length == count) {
        memcpy(bytes, reader->next, count);
    } else if (ZSTD_decompressDCtx(context, bytes, count, reader->next, length) != count) {
        return malformed(error);
    }
    reader->next += length;
    return true;
}

bool lm_pack_items(const loam_allocator *allocator, const void *items, size_t count, size_t item_size,
                   byte_writer *writer, loam_error *error)
{
    assert(count > 0 && count <= LARGEST_PLANE && item_size <= 8);
    uint8_t bytes[LARGEST_PLANE] = {0};
    ZSTD_CCtx *context = ZSTD_createCCtx_advanced(memory_from(allocator));
    bool done = context || FAIL(error, LOAM_ERROR_MEMORY, "out of memory while packing a chunk");
    for (size_t part = 0; done && part < item_size; part++) {
        for (size_t i = 0; i < count; i++) {
            bytes[i] = ((const uint8_t *)items)[i * item_size + part];
        }
        done = pack_bytes(context, bytes, count, writer, error);
    }
    ZSTD_freeCCtx(context);
    return done;
}

// Inlined with a constant size, so that the compiler can shuffle whole vectors.
static inline void interleave(uint8_t (*parts)[LARGEST_PLANE], size_t count, size_t item_size, uint8_t *items)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t part = 0; part < item_size; part++) {
            items[i * item_size + part] = parts[part][i];
        }
    }
}

bool lm_unpack_items(const loam_allocator *allocator, byte_reader *reader, size_t count, size_t item_size, void *items,
                     loam_error *error)
{
    assert(count <= LARGEST_PLANE && item_size <= 8);
    uint8_t parts[8][LARGEST_PLANE];
    ZSTD_DCtx *context = ZSTD_createDCtx_advanced(memory_from(allocator));
    bool done = context || FAIL(error, LOAM_ERROR_MEMORY, "out of memory while unpacking a chunk");
    for (size_t part = 0; done && part < item_size; part++) {
        done = unpack_bytes(context, reader, count, parts[part], error);
    }
    ZSTD_freeDCtx(context);
    if (!done) {
        return false;
    }
    if (item_size == sizeof(float)) {
        interleave(parts, count, sizeof(float), items);
    } else {
        interleave(parts, count, item_size, items);
    }
    return true;
}
