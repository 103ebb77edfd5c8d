#pragma once

#include <loam/world.h>

/// Evicts what is over the budget, and frees what is retired.
void lm_world_reclaim(loam_world *world);

/// The same, but only where it is over the budget or much is retired. For loops that replace many chunks.
void lm_world_reclaim_if_needed(loam_world *world);

/// Also waits for readers, where they keep so much from being freed that the budget would not hold. The caller must
/// have no reader of its own.
void lm_world_reclaim_and_wait(loam_world *world);
