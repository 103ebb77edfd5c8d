// Keeping a world within its memory budget: evicting chunks, closing idle regions, and freeing retired objects.
//
// Eviction uses the clock (second-chance) algorithm, an approximation of LRU that needs no lock when a chunk is read.
// It runs on the threads that allocate, when a reader that has loaded something ends and when a writer ends.
#pragma once

#include <loam/world.h>

/// Evicts chunks until the budget holds, closes idle regions if there are many, and frees what no reader can still see.
void lm_world_reclaim(loam_world *world);

/// Calls lm_world_reclaim only if the world is over its budget or much is retired. For loops that replace many chunks.
void lm_world_reclaim_if_needed(loam_world *world);

/// Like lm_world_reclaim_if_needed, but if readers keep too much retired memory from being freed, it waits for them for
/// a limited time. The caller must not be inside a reader itself.
void lm_world_reclaim_and_wait(loam_world *world);
