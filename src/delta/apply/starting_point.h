#pragma once

#include "delta/frames.h"
#include "world/world.h"

/// Where a whole delta starts for this world, which may have been saved from its sender along the way.
typedef struct starting_point {
    byte_reader frames; ///< From the head of the first segment to load.
    uint64_t version;   ///< That this segment starts from.
    int64_t generation; ///< Of that version in this world, or -1 where the world was not saved from it.
    bool is_earlier;    ///< That version was saved from this world's.
    bool is_related;    ///< The two have a terrain in common.
    change_story story; ///< Of the first segment from there on that has one.
} starting_point;

/// Whether this world was saved from the delta's sender, or from one of its clients, after the changes had begun.
typedef enum shared_history {
    SHARED_NONE,
    SHARED_POSSIBLE, ///< Their first changes are the same, which may be chance.
    SHARED_CERTAIN
} shared_history;

bool lm_find_starting_point(const loam_world *world, byte_reader frames, starting_point *start, loam_error *error);

shared_history lm_shared_history(const world_baseline *baseline, const starting_point *start);
