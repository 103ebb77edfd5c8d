#pragma once

#include "delta/frames.h"
#include "world/baseline/version_hashes.h"

typedef struct delta_head {
    uint64_t checksum;
    byte_reader frames; ///< Those after the head. In format 1, the whole body.
    cJSON *json;        ///< NULL in format 1.
    world_hashes hashes;
    uint64_t revision; ///< Of an update, or 0.
    uint64_t answered;
    loam_rect area;
    bool has_area, replaces;
} delta_head;

bool lm_delta_read_head(const loam_allocator *allocator, const uint8_t *bytes, size_t size, delta_head *head,
                        loam_error *error);

bool lm_lists_short_hash(const cJSON *list, uint64_t hash);
