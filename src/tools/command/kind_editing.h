// The steps of edit commands and batches that differ by kind of terrain. Each tool lists its own functions by kind.
#pragma once

#include <loam/edit.h>

#include "world/edit/draft.h"

/// The result of a batch as it is gathered. All changes are counted, and the first `capacity` are written.
typedef struct change_list {
    loam_batch_result result;
    loam_sample_change *changes;
    uint64_t capacity;
} change_list;

/// Finds the height of the topmost surface at a local place, as the draft would leave it. It is NaN where there is
/// none.
typedef bool surface_finder(const draft *edit, const terrain *land, loam_vec2 place, double *height, loam_error *error);

/// Adds to a list the samples that differ between two versions of a chunk.
typedef void change_lister(const terrain *land, loam_chunk_key key, const chunk *before, const chunk *after,
                           change_list *list);

typedef struct kind_editing {
    surface_finder *surface_height;
    change_lister *list_changes;
} kind_editing;

const kind_editing *lm_kind_editing(const terrain *land);

surface_finder lm_heightfield_surface_height, lm_voxel_surface_height;
change_lister lm_heightfield_list_changes, lm_voxel_list_changes;
