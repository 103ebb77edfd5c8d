// A log of which samples a heightfield's last few edits changed. Revisions tell only which chunks changed, so this lets
// consumers refresh less. The heightfield kind defines the functions.
#pragma once

#include "world/chunk/key_map.h"

enum {
    LOGGED_CHANGES = 256
};

/// A rectangle of a chunk's samples, from `first` to `last` inclusive. It is empty where first > last.
typedef struct sample_span {
    loam_extent first, last;
} sample_span;

typedef struct logged_change {
    uint64_t revision;
    loam_extent chunk;
    sample_span span;
    bool is_broad; ///< At coarse levels, samples outside the span may have changed too.
} logged_change;

/// A ring buffer, guarded by the pager's mutex.
typedef struct change_log {
    uint64_t whole_after; ///< The log is complete for all revisions after this one.
    uint64_t count;       ///< Of all changes that were ever logged.
    logged_change changes[LOGGED_CHANGES];
} change_log;

typedef struct terrain terrain;

/// Logs a commit's map of chunk_change, before the chunks are published.
void lm_change_log_add(terrain *land, const key_map *chunks, uint64_t revision);

/// The samples of a chunk, at any level, that may have changed after a revision.
sample_span lm_changed_span(const terrain *land, loam_chunk_key key, uint64_t since);
