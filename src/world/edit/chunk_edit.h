// Making many level 0 chunks of a draft anew, on the world's threads, for either kind of terrain.
#pragma once

#include "world/edit/draft.h"

typedef struct remade_chunk {
    chunk *sealed; ///< NULL where the edit passes the chunk by.
    uint64_t former_hash;
} remade_chunk;

typedef struct chunk_edit {
    int64_t count;
    int32_t worth_sharing; ///< Fewer chunks than this are edited sooner than other threads would wake.
    int32_t per_report;    ///< Of progress.
    loam_chunk_key (*key_at)(const void *context, int64_t index);
    /// Runs on any thread, and sees the draft as it was before this edit.
    bool (*remake)(const void *context, chunk_site site, remade_chunk *result, loam_error *error);
    const void *context;
} chunk_edit;

/// Puts into the draft the chunks that come out different.
bool lm_chunks_edit(draft *edit, terrain *land, const chunk_edit *plan, loam_error *error);
