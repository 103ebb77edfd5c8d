// Undo and redo. They belong to the world, are exact, and cover ground, properties, and added and removed terrains.
//
// Each call that changes a world is one step, and drops the steps that could be redone. The oldest steps go when the
// history budget is passed, though never the newest. History is not saved.
#ifndef LOAM_HISTORY_H
#define LOAM_HISTORY_H

#include "base.h"

/// Takes back the last step: only the samples and properties that it changed. With no step left it does nothing.
LOAM_API bool loam_undo(loam_world *world, loam_error *error);
LOAM_API bool loam_redo(loam_world *world, loam_error *error);

/// Turns recording on or off, and returns what it was. It starts on. A change made while it is off, such as an
/// earthquake, cannot be undone, and survives the undoing of earlier steps wherever they did not change the same
/// samples.
LOAM_API bool loam_history_set_recording(loam_world *world, bool recording);

/// Forgets all steps, as after building a level that players must not be able to undo.
LOAM_API void loam_history_clear(loam_world *world);

typedef struct loam_history_info {
    int32_t undo_steps, redo_steps;
    uint64_t bytes; ///< Counted against the history budget.
} loam_history_info;

/// Waits for a change that another thread is making.
LOAM_API loam_history_info loam_history_get_info(loam_world *world);

#endif
