// Undo and redo. They are exact, and cover ground, properties, biome regions, and added and removed terrains.
//
// Each call that changes a world is one step of the present author, and drops the steps that this author could redo.
// The oldest steps go when the history budget is passed, though never the newest. History is not saved.
#ifndef LOAM_HISTORY_H
#define LOAM_HISTORY_H

#include "base.h"

/// Takes back the present author's last step. With no step left it does nothing.
///
/// It erases no later change, be that another author's, an unrecorded one or a delta's. Later tools end as they would
/// have without the step. Over a delta, the step's difference in height is taken off and all else stays. A property
/// that has been set again keeps its value, and a terrain that the step added stays if its ground has been edited.
LOAM_API bool loam_undo(loam_world *world, loam_error *error);
LOAM_API bool loam_redo(loam_world *world, loam_error *error);

/// Says whose steps are made, undone, redone and counted from now on, and returns whose they were. It starts as 0.
/// A server sets a player's number before it acts for them. A stroke belongs to the author of its first dab.
LOAM_API uint32_t loam_history_set_author(loam_world *world, uint32_t author);

/// Turns recording on or off, and returns what it was. It starts on. A change made while it is off, such as an
/// earthquake, cannot be undone, and survives the undoing of earlier steps.
LOAM_API bool loam_history_set_recording(loam_world *world, bool recording);

/// Forgets the steps of all authors, as after building a level that players must not be able to undo.
LOAM_API void loam_history_clear(loam_world *world);

typedef struct loam_history_info {
    int32_t undo_steps, redo_steps; ///< The present author's.
    uint64_t bytes;                 ///< Of all authors' steps, counted against the history budget.
    uint64_t reserved[4];
} loam_history_info;

/// Waits for a change that another thread is making.
LOAM_API loam_history_info loam_history_get_info(loam_world *world);

#endif
