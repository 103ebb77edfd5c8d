// Choosing the segment of a whole delta that this world starts from. The world may have been saved from the sender at
// some point along the way, and then it already has the earlier segments.
#pragma once

#include "delta/frames.h"
#include "world/world.h"

/// The first segment to load, and how its start relates to this world.
typedef struct starting_point {
    byte_reader frames; ///< The delta from that segment on. It is empty if the world has all the changes.
    uint64_t version;   ///< The version that the segment starts from.
    /// The index of that version among this world's ancestors, with its base last. -1 if it is not among them.
    int64_t generation;
    bool is_earlier;    ///< This world's base is an ancestor of that version.
    bool is_related;    ///< This world's base and that version have a large terrain in common.
    change_story story; ///< The story of the first segment from there on that has one.
} starting_point;

/// Whether this world was saved from the delta's sender, or from one of its clients, after the changes had begun.
typedef enum shared_history {
    SHARED_NONE,
    SHARED_POSSIBLE, ///< Their first changes are the same, which may be chance.
    SHARED_CERTAIN   ///< Their first saves are the same too, or this world got its story from a delta.
} shared_history;

/// Picks the segment that starts from this world's latest ancestor, or else the first. Fails if the delta is from
/// another world, or from a later version of this one.
bool lm_find_starting_point(const loam_world *world, byte_reader frames, starting_point *start, loam_error *error);

/// Compares the starting point's story with those of this world's ancestors.
shared_history lm_shared_history(const world_baseline *baseline, const starting_point *start);
