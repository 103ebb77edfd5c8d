#include "base/bytes.h"

void lm_put_varint(byte_writer *writer, uint32_t value)
{
    for (; value >= 0x80; value >>= 7) {
        *writer->next++ = (uint8_t)(value | 0x80);
    }
    *writer->next++ = (uint8_t)value;
}

bool lm_take_varint(byte_reader *reader, uint32_t *value)
{
    *value = 0;
    for (int32_t i = 0; i < LONGEST_VARINT && reader->next < reader->end; i++) {
        const uint8_t byte = *reader->next++;
        *value |= (uint32_t)(byte & 0x7f) << 7 * i;
        if (byte < 0x80) {
            return true;
        }
    }
    return false;
}

uint8_t *lm_buffer_room(const loam_allocator *allocator, byte_buffer *buffer, size_t more, loam_error *error)
{
    uint8_t *bytes = lm_reserve(allocator, buffer->bytes, &buffer->capacity, buffer->size + more, 1, error);
    buffer->bytes = bytes ? bytes : buffer->bytes;
    return bytes ? bytes + buffer->size : NULL;
}

bool lm_buffer_append(const loam_allocator *allocator, byte_buffer *buffer, const void *bytes, size_t size,
                      loam_error *error)
{
    uint8_t *end = lm_buffer_room(allocator, buffer, size, error);
    if (end && size > 0) {
        memcpy(end, bytes, size);
        buffer->size += size;
    }
    return end != NULL;
}
