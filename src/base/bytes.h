// Writing bytes into room that is known to suffice or into a buffer that grows, and reading them back.
#pragma once

#include "base/memory.h"

#include <string.h>

/// A cursor with no bounds check. The caller makes sure of the room first.
typedef struct byte_writer {
    uint8_t *next;
} byte_writer;

typedef struct byte_reader {
    const uint8_t *next, *end;
} byte_reader;

static inline void put_bytes(byte_writer *writer, const void *bytes, size_t size)
{
    memcpy(writer->next, bytes, size);
    writer->next += size;
}

static inline size_t bytes_left(const byte_reader *reader)
{
    return (size_t)(reader->end - reader->next);
}

static inline bool take_bytes(byte_reader *reader, void *bytes, size_t size)
{
    if (bytes_left(reader) < size) {
        return false;
    }
    memcpy(bytes, reader->next, size);
    reader->next += size;
    return true;
}

enum {
    LONGEST_VARINT = 5
};

/// Unsigned LEB128: seven bits a byte, lowest first, with the top bit set in all bytes but the last.
void lm_put_varint(byte_writer *writer, uint32_t value);
bool lm_take_varint(byte_reader *reader, uint32_t *value);

/// A growing buffer. Zero-initialise it, and free `bytes` with lm_release.
typedef struct byte_buffer {
    uint8_t *bytes;
    size_t size, capacity;
} byte_buffer;

/// The end of the buffer, with room for `more` bytes after it, or NULL. The caller adds what it writes to `size`.
uint8_t *lm_buffer_room(const loam_allocator *allocator, byte_buffer *buffer, size_t more, loam_error *error);
bool lm_buffer_append(const loam_allocator *allocator, byte_buffer *buffer, const void *bytes, size_t size,
                      loam_error *error);
