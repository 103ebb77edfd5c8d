// Which samples a heightfield's last few edits changed. Revisions say that only of whole chunks.
#pragma once

#include "world/chunk/key_map.h"

enum {
    LOGGED_CHANGES = 256
};

/// From `first` to `last`, both included, among a chunk's samples. There are none where first > last.
typedef struct sample_span {
    loam_extent first, last;
} sample_span;

typedef struct logged_change {
    uint64_t revision;
    loam_extent chunk;
    sample_span span;
    bool is_broad; ///< The coarse samples over it may have changed beyond the span.
} logged_change;

/// A ring, guarded by the pager's mutex.
typedef struct change_log {
    uint64_t whole_after; ///< It holds every change of a later revision.
    uint64_t count;
    logged_change changes[LOGGED_CHANGES];
} change_log;

typedef struct terrain terrain;

/// Notes the chunk_changes of a commit, before they are published.
void lm_change_log_add(terrain *land, const key_map *chunks, uint64_t revision);

/// The samples of a chunk, at any level, that may have changed after a revision.
sample_span lm_changed_span(const terrain *land, loam_chunk_key key, uint64_t since);
