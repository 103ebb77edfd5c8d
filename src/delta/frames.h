// The framing of a delta: a magic string, a list of frames, and a checksum. docs/delta-format.md describes the bytes.
#pragma once

#include "base/bytes.h"
#include "base/error.h"

#include <cJSON.h>

/// The magic string. Its last character is the format version.
#define DELTA_MARK "LOAMDLT2"

enum {
    DELTA_MARK_SIZE = sizeof DELTA_MARK - 1
};

typedef enum frame_type {
    FRAME_HEAD = 1,
    FRAME_SEGMENT,
    FRAME_TERRAIN,
    FRAME_ASSET,
    FRAME_GROUND, ///< A chunk of an added terrain, as it was made.
    FRAME_CHANGES ///< Records of changed chunks, as in chunk_records.h.
} frame_type;

typedef struct frame_writer {
    const loam_allocator *allocator;
    byte_buffer output;
    byte_buffer changes; ///< Small records that wait to be compressed together.
} frame_writer;

void lm_frame_writer_free(frame_writer *writer);

/// Starts an uncompressed frame of at most `size` bytes. Returns where to write them, or NULL. lm_frame_end closes it.
uint8_t *lm_frame_begin(frame_writer *writer, size_t size, loam_error *error);
void lm_frame_end(frame_writer *writer, frame_type type, const uint8_t *end);

/// Flushes the waiting records, and then writes a frame, compressed if that makes it smaller.
bool lm_frame_write(frame_writer *writer, frame_type type, const void *bytes, size_t size, loam_error *error);

/// Writes the waiting records as one FRAME_CHANGES.
bool lm_frame_flush(frame_writer *writer, loam_error *error);

typedef struct frame {
    frame_type type;
    bool is_compressed;
    byte_reader stored;
} frame;

/// Takes the next frame. It fails at the end.
bool lm_frame_next(byte_reader *frames, frame *next, loam_error *error);

/// The type of the next frame, or 0 at the end.
frame_type lm_frame_peek(const byte_reader *frames);

/// Gives a frame's content. A compressed frame is unpacked into `room`, and is valid until `room` is used again.
bool lm_frame_open(const loam_allocator *allocator, const frame *source, byte_buffer *room, byte_reader *content,
                   loam_error *error);

/// Parses a frame of JSON. The caller deletes the result, which is NULL on failure.
cJSON *lm_frame_parse(const loam_allocator *allocator, const frame *source, loam_error *error);

/// Sets the error for a malformed delta, and returns false.
static inline bool lm_delta_damaged(loam_error *error, const char *cause)
{
    return FAIL(error, LOAM_ERROR_DAMAGED, "the delta is damaged: %s", cause);
}

/// The 32-bit form in which a delta's JSON lists hashes.
static inline uint32_t short_hash(uint64_t hash)
{
    return (uint32_t)hash;
}
