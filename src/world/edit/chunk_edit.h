// Running an edit over many level 0 chunks in parallel, for any kind of terrain, and putting the results in a draft.
#pragma once

#include "world/edit/draft.h"

typedef struct remade_chunk {
    chunk *sealed;        ///< The new chunk, or NULL if the edit does not touch this one.
    uint64_t former_hash; ///< The hash of the chunk before the edit.
} remade_chunk;

typedef struct chunk_edit {
    int64_t count; ///< Of chunks to visit.
    /// Fewer chunks than this are edited on the calling thread, which is quicker than waking others.
    int32_t worth_sharing;
    int32_t per_report; ///< Chunks between two progress reports.
    loam_chunk_key (*key_at)(const void *context, int64_t index);
    /// Makes one new chunk. It runs on any thread, and sees the draft as it was before this edit.
    bool (*remake)(const void *context, chunk_site site, remade_chunk *result, loam_error *error);
    const void *context;
} chunk_edit;

/// Runs the edit, and puts the chunks whose hash has changed into the draft.
bool lm_chunks_edit(draft *edit, terrain *land, const chunk_edit *plan, loam_error *error);
