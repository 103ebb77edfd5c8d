// The change to one chunk, as a delta has it: the samples that changed, or the packed chunk where most of them did.
//
// A record that is measured from the base has each sample's former value too, so that it can be merged into other
// ground. An update's has only the new values, of all the samples in the parts that may have changed.
#pragma once

#include "delta/frames.h"
#include "world/terrain.h"

/// A record's flags.
enum {
    IS_FILL = 1,
    IS_PACKED = 2,
    HAS_BEFORE = 4
};

typedef struct chunk_source {
    loam_chunk_key key;
    page *before; ///< NULL for an update.
    page *after;
    int32_t part_count;
    chunk_part parts[RECENT_CHANGES]; ///< For an update.
} chunk_source;

bool lm_record_write(frame_writer *writer, const terrain *land, const chunk_source *source, loam_error *error);

/// Writes the frame of an added terrain's chunk.
bool lm_ground_write(frame_writer *writer, const terrain *land, loam_chunk_key key, page *source, loam_error *error);

typedef struct sent_chunk {
    loam_chunk_key key;
    bool is_fill; ///< On the sender, it holds no more than the fill.
    bool is_packed, has_before;
    byte_reader body;
} sent_chunk;

/// Takes the next record of a frame of changes, or the one of a frame of ground.
bool lm_record_next(byte_reader *records, sent_chunk *next, loam_error *error);

/// Decodes a record into chunks that differ where the sender's did, and that the caller frees. They may be unsealed.
/// The samples that the record does not hold are those of `current`. Without `has_before`, `*from` stays NULL.
bool lm_record_decode(const terrain_kind *kind, chunk_site site, const sent_chunk *record, const chunk *current,
                      chunk **from, chunk **to, loam_error *error);
