// The three-way merge of chunks, which undo, prediction and deltas share. It applies the change between two versions of
// a chunk, `from` and `to`, to a third version, `current`.
#pragma once

#include "world/chunk/chunk_compare.h"
#include "world/paging/pager.h"

/// What happens in a conflict, where `current` also differs from `from` at a sample that the change sets. Under the
/// first two policies the plane's merge_rule applies too, so that heights add up.
typedef enum merge_policy {
    MERGE_YIELD,    ///< `current` wins.
    MERGE_PREVAIL,  ///< The change wins.
    MERGE_OVERWRITE ///< The sample gets the change's own value, whatever its plane's rule.
} merge_policy;

/// For each plane, the bounds and the number of the samples in conflict.
typedef struct merge_conflicts {
    chunk_part parts[MOST_PLANES];
    uint32_t counts[MOST_PLANES];
} merge_conflicts;

typedef struct chunk_merge {
    const chunk *current, *from, *to;
    /// If not NULL, the new values come from this chunk, and `from` and `to` only select the samples to set.
    const chunk *values;
    merge_policy policy;
    merge_conflicts *conflicts; ///< Receives the conflicts. May be NULL.
} chunk_merge;

/// Returns the merged, sealed chunk, or NULL. Its derived data is still that of `current`, for the commit to update.
chunk *lm_chunk_merge(const terrain_kind *kind, chunk_site site, const chunk_merge *merge, loam_error *error);

/// A chunk_merge given as pages, whose chunks are loaded as needed.
typedef struct page_merge {
    page *current, *from, *to, *values;
    merge_policy policy;
} page_merge;

/// Returns a new reference to the merged page, or NULL. If the result equals an input, that page is reused.
page *lm_page_merge(const terrain *land, loam_chunk_key key, page_merge merge, loam_error *error);
