// Chunk records: how a delta encodes the change to one chunk. record_write.c writes them and record_read.c reads them.
//
// A record lists the samples that changed, or holds the whole packed chunk if many did. In a whole delta it has each
// sample's former value too, so that it can be merged into different ground. In an update it has only new values, for
// all samples in the parts that may have changed.
#pragma once

#include "delta/frames.h"
#include "world/terrain.h"

/// A record's flags.
enum {
    IS_FILL = 1,
    IS_PACKED = 2,
    HAS_BEFORE = 4
};

/// What a record is written from.
typedef struct chunk_source {
    loam_chunk_key key;
    page *before; ///< The chunk in the base. NULL for an update.
    page *after;
    int32_t part_count;
    chunk_part parts[RECENT_CHANGES]; ///< For an update, the parts of the chunk to send.
} chunk_source;

bool lm_record_write(frame_writer *writer, const terrain *land, const chunk_source *source, loam_error *error);

/// Writes a FRAME_GROUND: one whole chunk of an added terrain.
bool lm_ground_write(frame_writer *writer, const terrain *land, loam_chunk_key key, page *source, loam_error *error);

/// A record whose header has been read.
typedef struct sent_chunk {
    loam_chunk_key key;
    bool is_fill; ///< On the sender, the chunk is now unwritten fill.
    bool is_packed, has_before;
    byte_reader body;
} sent_chunk;

/// Reads the header of the next record in a FRAME_CHANGES or a FRAME_GROUND, and moves past its body.
bool lm_record_next(byte_reader *records, sent_chunk *next, loam_error *error);

/// Decodes a record into two chunks that differ just where the sender's did. Samples that the record does not hold are
/// copied from `current`. `*from` is NULL unless the record `has_before`. The chunks may be unsealed, and the caller
/// frees them even on failure.
bool lm_record_decode(const terrain_kind *kind, chunk_site site, const sent_chunk *record, const chunk *current,
                      chunk **from, chunk **to, loam_error *error);
