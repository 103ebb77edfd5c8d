// The writer: the one thread at a time that may change a world. A comment that says "for the writer" means that the
// caller must be between these two calls.
#pragma once

#include <loam/world.h>

/// Waits for the world's writer mutex. No terrain can leave the world until lm_world_end_writing, except by the
/// caller's own changes.
bool lm_world_begin_writing(loam_world *world, loam_error *error);

/// Unlocks the mutex, and brings the world back within its memory budget.
void lm_world_end_writing(loam_world *world);
