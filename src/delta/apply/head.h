// Verifying a delta's magic string and checksum, and reading its first frame. docs/delta-format.md lists the members.
#pragma once

#include "delta/frames.h"
#include "world/baseline/version_hashes.h"

typedef struct delta_head {
    uint64_t checksum;
    byte_reader frames;  ///< The frames after the head. In format 1, the whole body.
    cJSON *json;         ///< NULL in format 1.
    world_hashes hashes; ///< The sender's, which the result is checked against.
    uint64_t revision;   ///< The sender's revision in an update, or 0 in a whole delta.
    uint64_t answered;   ///< The revision of the last prediction that the delta answers.
    loam_rect area;
    bool has_area, replaces; ///< `replaces` marks a whole delta that was sent in place of an update.
} delta_head;

/// The caller deletes `head->json`, even on failure.
bool lm_delta_read_head(const loam_allocator *allocator, const uint8_t *bytes, size_t size, delta_head *head,
                        loam_error *error);

/// Whether a JSON array holds the short_hash of a hash.
bool lm_lists_short_hash(const cJSON *list, uint64_t hash);
