// The three-way merge of chunks, which undo and deltas share: a change from one version of a chunk to another is made
// again on a third.
#pragma once

#include "world/chunk/chunk_compare.h"
#include "world/paging/pager.h"

/// What the change does to a sample that the third version has changed too. Under the first two, heights add up.
typedef enum merge_policy {
    MERGE_YIELD,    ///< The sample stays as it is.
    MERGE_PREVAIL,  ///< The change wins.
    MERGE_OVERWRITE ///< The sample gets the change's own value, whatever its plane's rule.
} merge_policy;

/// The samples of each plane that both sides changed.
typedef struct merge_conflicts {
    chunk_part parts[MOST_PLANES];
    uint32_t counts[MOST_PLANES];
} merge_conflicts;

typedef struct chunk_merge {
    const chunk *current, *from, *to;
    /// NULL, or the chunk that supplies the new samples. `from` and `to` then only say which samples those are.
    const chunk *values;
    merge_policy policy;
    merge_conflicts *conflicts; ///< Filled, unless it is NULL.
} chunk_merge;

/// A sealed chunk, or NULL. Its derived data is that of `current`, for the commit to bring up to date.
chunk *lm_chunk_merge(const terrain_kind *kind, chunk_site site, const chunk_merge *merge, loam_error *error);

/// The same for pages.
typedef struct page_merge {
    page *current, *from, *to, *values;
    merge_policy policy;
} page_merge;

/// Returns a new reference, to one of the pages given where the result is the same as that.
page *lm_page_merge(const terrain *land, loam_chunk_key key, page_merge merge, loam_error *error);
