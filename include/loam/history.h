// Undo and redo. They are exact, and cover ground, properties, biome regions, and added and removed terrains.
//
// Each call that changes a world is one undo step of the current author, and clears that author's redo steps. When the
// history budget is exceeded the oldest steps are dropped, though never the newest one. History is not saved.
#ifndef LOAM_HISTORY_H
#define LOAM_HISTORY_H

#include "base.h"

/// Undoes the current author's last step. With no step left it does nothing.
///
/// Undo is selective: it keeps later changes, whether they are another author's, unrecorded or from a delta. Later
/// tools give the result that they would have had without the step. Under a later delta, the step's change in height is
/// subtracted and all else stays. A property that has been set again keeps its value, and a terrain that the step added
/// stays if its ground has been edited.
LOAM_API bool loam_undo(loam_world *world, loam_error *error);
LOAM_API bool loam_redo(loam_world *world, loam_error *error);

/// Sets the current author, whose steps are made, undone, redone and counted from now on. Returns the previous author;
/// the first is 0. A server sets a player's number before acting for them. A stroke belongs to the author of its first
/// dab.
LOAM_API uint32_t loam_history_set_author(loam_world *world, uint32_t author);

/// Turns recording on or off, and returns the previous setting. It starts on. A change made while it is off, such as an
/// earthquake, cannot be undone, and survives the undoing of earlier steps.
LOAM_API bool loam_history_set_recording(loam_world *world, bool recording);

/// Forgets the steps of all authors, as after building a level that players must not be able to undo.
LOAM_API void loam_history_clear(loam_world *world);

typedef struct loam_history_info {
    int32_t undo_steps, redo_steps; ///< The current author's.
    uint64_t bytes;                 ///< The size of all authors' steps, which counts against the history budget.
    uint64_t reserved[4];
} loam_history_info;

/// Blocks while another thread is changing the world.
LOAM_API loam_history_info loam_history_get_info(loam_world *world);

#endif
