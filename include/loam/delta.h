// Deltas: what has changed in a world, as bytes for a save game or for a player who joins late.
//
// A delta's base is the world as it was opened or generated; saving does not move it. It holds the changed chunks in
// every channel, and each terrain's properties and biome regions. Both worlds must have the same terrains.
#ifndef LOAM_DELTA_H
#define LOAM_DELTA_H

#include "base.h"

typedef struct loam_delta_desc {
    uint32_t struct_size;
    /// Only what changed after this revision of the world. 0, the default, for everything.
    uint64_t since;
    /// Only the chunks that reach into this world x and z. NULL, the default, for everywhere. Where an edit crosses
    /// out of those chunks, the receiver has a step in its ground until it gets the next ones too.
    const loam_rect *area;
} loam_delta_desc;

LOAM_API void loam_delta_desc_init(loam_delta_desc *desc, size_t size);

static inline loam_delta_desc loam_delta_defaults(void)
{
    loam_delta_desc desc;
    loam_delta_desc_init(&desc, sizeof desc);
    return desc;
}

typedef struct loam_delta {
    void *bytes; ///< Checksummed, and the same on every machine.
    size_t size;
    uint64_t revision; ///< The `since` of the next delta for the same receiver.
    uint64_t chunks;
} loam_delta;

/// A new delta, or NULL. `desc` may be NULL. It may outlive the world, but not the world's allocator.
LOAM_API loam_delta *loam_delta_create(loam_world *world, const loam_delta_desc *desc, loam_error *error);

/// Accepts NULL.
LOAM_API void loam_delta_destroy(loam_delta *delta);

/// Applies all of a delta or none, and reads none of the ground that it replaces. It is not an undo step.
/// A delta of another base is refused. Unless it has an area, so is one that would not leave this world's ground as
/// the sender's was: after a missed delta, or to load another save game, open the world again.
LOAM_API bool loam_delta_apply(loam_world *world, const void *bytes, size_t size, loam_error *error);

#endif
