// A delta is a mark, a list of frames and a checksum. docs/delta-format.md describes the bytes.
#pragma once

#include "base/bytes.h"
#include "base/error.h"

#include <cJSON.h>

/// Its last character is the version.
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

/// Starts a frame that is not compressed, and returns where its at most `size` bytes go, or NULL.
uint8_t *lm_frame_begin(frame_writer *writer, size_t size, loam_error *error);
void lm_frame_end(frame_writer *writer, frame_type type, const uint8_t *end);

/// Writes a frame, compressed where that makes it smaller. Any changes that were waiting go first.
bool lm_frame_write(frame_writer *writer, frame_type type, const void *bytes, size_t size, loam_error *error);

/// Writes the changes that are waiting.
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

/// A frame's content. It may lie in `room`, until that is used again.
bool lm_frame_open(const loam_allocator *allocator, const frame *source, byte_buffer *room, byte_reader *content,
                   loam_error *error);

/// The object that a frame holds, or NULL.
cJSON *lm_frame_parse(const loam_allocator *allocator, const frame *source, loam_error *error);

/// Always false.
static inline bool lm_delta_damaged(loam_error *error, const char *cause)
{
    return FAIL(error, LOAM_ERROR_DAMAGED, "the delta is damaged: %s", cause);
}

/// The short form in which a delta lists hashes.
static inline uint32_t short_hash(uint64_t hash)
{
    return (uint32_t)hash;
}
