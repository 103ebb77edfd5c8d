#include "delta/frames.h"

#include "base/error.h"
#include "base/text/json.h"
#include "store/codec/codec.h"

#include <assert.h>

enum {
    HEADER_SIZE = 1 + sizeof(uint32_t),
    IS_COMPRESSED = 0x80,
    LARGEST_CONTENT = 256 << 20
};

void lm_frame_writer_free(frame_writer *writer)
{
    lm_release(writer->allocator, writer->output.bytes);
    lm_release(writer->allocator, writer->changes.bytes);
    *writer = (frame_writer){.allocator = writer->allocator};
}

uint8_t *lm_frame_begin(frame_writer *writer, size_t size, loam_error *error)
{
    uint8_t *start = lm_buffer_room(writer->allocator, &writer->output, HEADER_SIZE + size, error);
    return start ? start + HEADER_SIZE : NULL;
}

void lm_frame_end(frame_writer *writer, frame_type type, const uint8_t *end)
{
    uint8_t *start = writer->output.bytes + writer->output.size;
    const uint32_t size = (uint32_t)(end - start - HEADER_SIZE);
    assert(end >= start + HEADER_SIZE && end <= writer->output.bytes + writer->output.capacity);
    start[0] = (uint8_t)type;
    memcpy(start + 1, &size, sizeof size);
    writer->output.size += HEADER_SIZE + size;
}

static bool write_frame(frame_writer *writer, frame_type type, const void *bytes, size_t size, loam_error *error)
{
    if (size > LARGEST_CONTENT) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED, "a terrain has too many biome regions for a delta");
    }
    uint8_t *start = lm_frame_begin(writer, sizeof(uint32_t) + size, error);
    byte_writer body = {start ? start + sizeof(uint32_t) : NULL};
    if (!start || !lm_compress(writer->allocator, bytes, size, &body, error)) {
        return false;
    }
    const size_t compressed = (size_t)(body.next - start);
    if (compressed > sizeof(uint32_t) && compressed < size) {
        memcpy(start, &(uint32_t){(uint32_t)size}, sizeof(uint32_t));
        lm_frame_end(writer, type | IS_COMPRESSED, body.next);
    } else {
        memcpy(start, bytes, size);
        lm_frame_end(writer, type, start + size);
    }
    return true;
}

bool lm_frame_flush(frame_writer *writer, loam_error *error)
{
    const size_t size = writer->changes.size;
    writer->changes.size = 0;
    return size == 0 || write_frame(writer, FRAME_CHANGES, writer->changes.bytes, size, error);
}

bool lm_frame_write(frame_writer *writer, frame_type type, const void *bytes, size_t size, loam_error *error)
{
    return lm_frame_flush(writer, error) && write_frame(writer, type, bytes, size, error);
}

frame_type lm_frame_peek(const byte_reader *frames)
{
    return bytes_left(frames) > 0 ? *frames->next & ~IS_COMPRESSED : 0;
}

bool lm_frame_next(byte_reader *frames, frame *next, loam_error *error)
{
    uint8_t kind = 0;
    uint32_t size = 0;
    if (!take_bytes(frames, &kind, 1) || !take_bytes(frames, &size, sizeof size) || size > bytes_left(frames)) {
        lm_delta_damaged(error, "a frame is cut short");
        return false;
    }
    *next = (frame){kind & ~IS_COMPRESSED, kind & IS_COMPRESSED, {frames->next, frames->next + size}};
    frames->next += size;
    return true;
}

bool lm_frame_open(const loam_allocator *allocator, const frame *source, byte_buffer *room, byte_reader *content,
                   loam_error *error)
{
    *content = source->stored;
    uint32_t size = 0;
    if (!source->is_compressed) {
        return true;
    }
    if (!take_bytes(content, &size, sizeof size) || size > LARGEST_CONTENT) {
        return lm_delta_damaged(error, "a frame is too large");
    }
    uint8_t *bytes = lm_buffer_room(allocator, room, size, error);
    if (!bytes || !lm_decompress(allocator, *content, bytes, size, error)) {
        return false;
    }
    *content = (byte_reader){bytes, bytes + size};
    return true;
}

cJSON *lm_frame_parse(const loam_allocator *allocator, const frame *source, loam_error *error)
{
    byte_buffer room = {0};
    byte_reader text;
    const bool is_text =
        lm_frame_open(allocator, source, &room, &text, error) &&
        ((bytes_left(&text) > 0 && text.end[-1] == 0) || lm_delta_damaged(error, "a description has no end"));
    cJSON *object = is_text ? lm_json_parse((const char *)text.next, LOAM_ERROR_DAMAGED, error) : NULL;
    lm_release(allocator, room.bytes);
    return object;
}
