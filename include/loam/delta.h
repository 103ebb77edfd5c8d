// Deltas: what has changed in a world, as bytes for a save game or for replication to a server's clients.
//
// A delta is measured from its world's base. The base is the world as it was opened or, in a world that was created
// empty, its first terrain as that was made. Saving does not move the base. A delta holds the samples, properties and
// biome regions that have changed, the terrains and caves that were added, removed or resized, and the assets that they
// need.
#ifndef LOAM_DELTA_H
#define LOAM_DELTA_H

#include "base.h"

typedef struct loam_delta_desc {
    uint32_t struct_size;
    /// 0, the default, gives a whole delta, with every change since the base. A revision of the world gives an update,
    /// with only the later changes. If the world can no longer tell what those are, as after a restart, the update
    /// holds everything.
    uint64_t since;
    /// Limits the delta to the chunks that overlap this rectangle in world x and z. NULL, the default, means
    /// everywhere. If an edit extends beyond those chunks, the receiver has a step in its ground until it gets their
    /// neighbours too.
    const loam_rect *area;
    /// Acknowledges client-side predictions. Set it to the revision that the client sent with the last request that the
    /// server has carried out or refused. The client keeps showing its later predictions. The default, UINT64_MAX,
    /// acknowledges them all.
    uint64_t answered;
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
    uint64_t revision; ///< The `since` of the next delta for a receiver that has applied this one.
    uint64_t chunks;   ///< The number of changed chunks in it, not counting those from before a restart.
} loam_delta;

/// A new delta, or NULL. `desc` may be NULL. It may outlive the world, but not the world's allocator. It is written
/// from a snapshot, so other threads may go on editing.
LOAM_API loam_delta *loam_delta_create(loam_world *world, const loam_delta_desc *desc, loam_error *error);

/// Accepts NULL.
LOAM_API void loam_delta_destroy(loam_delta *delta);

/// Applies a delta atomically. It is not an undo step.
///
/// A whole delta replaces what earlier deltas brought. It loads on its base, and on any later (patched) version of that
/// world, where it is merged. A change that only one side made is kept. Where both changed a height, the delta's
/// difference is added to the new ground. For anything else that both changed, the delta wins. Conflicts are logged.
///
/// An update makes the ground match the sender's. It therefore reverts this world's own edits to the ground, except for
/// predictions that are not yet answered. Applying an update a second time does nothing.
///
/// Properties and biome regions that the sender did not change are left alone, as are terrains that this world added.
///
/// These are refused with LOAM_ERROR_ARGUMENT: a delta of another world or of a later version of this one, an update
/// that follows a missed one, and a whole delta that would leave this world's own edits mixed in with it.
LOAM_API bool loam_delta_apply(loam_world *world, const void *bytes, size_t size, loam_error *error);

typedef enum loam_conflict_outcome {
    LOAM_CONFLICT_ADDED,    ///< The delta's difference was added to this world's heights.
    LOAM_CONFLICT_REPLACED, ///< The delta's value replaced this world's.
    LOAM_CONFLICT_DROPPED,  ///< The delta changes a terrain, or a part of one, that this world no longer has.
} loam_conflict_outcome;

/// Something that both a delta and the later version of its world have changed.
typedef struct loam_conflict {
    loam_terrain terrain; ///< Its id is 0 where the terrain is gone.
    loam_conflict_outcome outcome;
    /// A channel such as "height", "paint" or "density", a property's key such as "grass.height", "size" or "terrain".
    char what[LOAM_NAME_SIZE];
    uint64_t samples; ///< For a channel, the number of conflicting samples in one chunk. Otherwise 0.
    loam_rect bounds; ///< The world x and z of those samples. min > max where there are none.
    uint64_t reserved[2];
} loam_conflict;

/// An id collision. Both sides had assigned the id `sent`, so the delta's terrain or biome region has the id `given` in
/// this world.
typedef struct loam_new_id {
    loam_terrain terrain; ///< For a biome region, its terrain. For a renumbered terrain, the id here is 0.
    uint32_t sent, given;
    uint64_t reserved[1];
} loam_new_id;

typedef struct loam_merge {
    const loam_conflict *conflicts;
    int64_t conflict_count;
    const loam_new_id *new_ids;
    int64_t new_id_count;
} loam_merge;

/// As loam_delta_apply, but returns the conflicts and new ids in place of logging them. NULL on failure. The result may
/// outlive the world, but not the world's allocator.
LOAM_API loam_merge *loam_delta_merge(loam_world *world, const void *bytes, size_t size, loam_error *error);

/// Accepts NULL.
LOAM_API void loam_merge_destroy(loam_merge *merge);

/// Makes the world's present state its base, and clears the undo history. A game that builds its level in code calls it
/// afterwards, so that save games hold only what players did, and still load after the code is patched.
LOAM_API bool loam_delta_set_base(loam_world *world, loam_error *error);

/// Turns client-side prediction on or off, and returns the previous setting. It starts off. A change made while it is
/// on is reapplied on top of each delta that arrives, until a delta answers it (see loam_delta_desc.answered). From
/// then on only the sender's version remains.
LOAM_API bool loam_delta_set_predicting(loam_world *world, bool is_predicting);

/// Says whether the world has clients. If it has, its saves also store the changes since its base, so that a server can
/// restart from a save and still serve clients that have only the base. Until this is called, a world is assumed to
/// have clients once it has made a delta or written a batch as JSON.
LOAM_API void loam_delta_set_serving(loam_world *world, bool has_clients);

#endif
