// Deltas: what has changed in a world, as bytes for a save game or for the clients of a server.
//
// A delta is measured from its world's base. That is the world as it was opened, or, in a world that was created empty,
// its first terrain as that was made. Saving does not move the base. A delta holds the samples, properties and biome
// regions that have changed, the terrains and caves that were added, removed or resized, and the assets that they need.
#ifndef LOAM_DELTA_H
#define LOAM_DELTA_H

#include "base.h"

typedef struct loam_delta_desc {
    uint32_t struct_size;
    /// 0, the default, gives a whole delta. A revision of the world gives an update: only what has changed since. Where
    /// the world can no longer tell what that is, as after a restart, the update holds everything.
    uint64_t since;
    /// Only the chunks that reach into this world x and z. NULL, the default, for everywhere. Where an edit crosses
    /// out of those chunks, the receiver has a step in its ground until it gets the next ones too.
    const loam_rect *area;
    /// The receiver's own revision after the last of its predictions that the sender has carried out or turned down.
    /// The receiver goes on showing the later ones. The default, UINT64_MAX, answers them all.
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
    uint64_t chunks;   ///< How many have changes in it, not counting those from before a restart.
} loam_delta;

/// A new delta, or NULL. `desc` may be NULL. It may outlive the world, but not the world's allocator. It is written
/// from a snapshot, so other threads may go on editing.
LOAM_API loam_delta *loam_delta_create(loam_world *world, const loam_delta_desc *desc, loam_error *error);

/// Accepts NULL.
LOAM_API void loam_delta_destroy(loam_delta *delta);

/// Applies all of a delta or none. It is not an undo step.
///
/// A whole delta takes the place of what earlier deltas brought. It loads on its base, and on any later version of that
/// world. There a change that only one side made is kept. Where both changed a height, the delta's difference is added
/// to the new ground; anything else that both changed is as the delta has it; and the log says where.
///
/// An update leaves the ground as the sender's was, and so takes back this world's own edits to it, but for predictions
/// that are not yet answered. One that has been applied before does nothing.
///
/// Properties and biome regions that the sender did not change are left alone, as are terrains that this world added.
///
/// These are refused with LOAM_ERROR_ARGUMENT: a delta of another world or of a later version of this one, an update
/// that follows one which was missed, and a whole delta that would leave edits of this world's own mixed in with it.
LOAM_API bool loam_delta_apply(loam_world *world, const void *bytes, size_t size, loam_error *error);

typedef enum loam_conflict_outcome {
    LOAM_CONFLICT_ADDED,    ///< The delta's difference was added to this world's heights.
    LOAM_CONFLICT_REPLACED, ///< The delta has won.
    LOAM_CONFLICT_DROPPED,  ///< The delta changes a terrain, or a part of one, that this world no longer has.
} loam_conflict_outcome;

/// Something that both a delta and the later version of its world have changed.
typedef struct loam_conflict {
    loam_terrain terrain; ///< Its id is 0 where the terrain is gone.
    loam_conflict_outcome outcome;
    /// A channel such as "height", "paint" or "density", a property's key such as "grass.height", "size" or "terrain".
    char what[LOAM_NAME_SIZE];
    uint64_t samples; ///< For a channel, how many there are in this chunk. Otherwise 0.
    loam_rect bounds; ///< The world x and z of those samples. min > max where there are none.
    uint64_t reserved[2];
} loam_conflict;

/// An id that both sides had given out, and what the delta's terrain or biome region has here instead.
typedef struct loam_new_id {
    loam_terrain terrain; ///< The biome region's. Its id is 0 where this is about a terrain.
    uint32_t sent, given;
    uint64_t reserved[1];
} loam_new_id;

typedef struct loam_merge {
    const loam_conflict *conflicts;
    int64_t conflict_count;
    const loam_new_id *new_ids;
    int64_t new_id_count;
} loam_merge;

/// As loam_delta_apply, but it returns the conflicts and new ids in place of logging them, or NULL. The result may
/// outlive the world, but not the world's allocator.
LOAM_API loam_merge *loam_delta_merge(loam_world *world, const void *bytes, size_t size, loam_error *error);

/// Accepts NULL.
LOAM_API void loam_merge_destroy(loam_merge *merge);

/// Takes the world as it is now for the base, and clears its history. A game that builds its level in code calls it
/// once that is done, so that save games hold only what players did and still load after the code is patched.
LOAM_API bool loam_delta_set_base(loam_world *world, loam_error *error);

/// Turns client-side prediction on or off, and returns what it was. It starts off. A change that is made while it is on
/// stays on top of each delta that arrives, until one has answered it; from then on only the sender's version is left.
LOAM_API bool loam_delta_set_predicting(loam_world *world, bool is_predicting);

/// Says whether the world has clients. The saves of one that has also keep the way from its base, so that a server can
/// restart from them and still serve clients that have only the base. Until this is called, a world is taken to have
/// clients once it has made a delta or written a batch as JSON.
LOAM_API void loam_delta_set_serving(loam_world *world, bool has_clients);

#endif
