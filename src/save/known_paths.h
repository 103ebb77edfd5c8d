// A world remembers what it found or left at each path, so that a save never replaces work that it has not seen.
// All of it is for the holder of the world's `saver` mutex.
#pragma once

#include "world/world.h"

/// What the world knows of a path, or NULL.
known_path *lm_known_path_find(const loam_world *world, const char *path);

/// Notes what is at a path. The result stays valid until the next call.
known_path *lm_known_path_set(loam_world *world, const char *path, uint64_t identity, loam_error *error);

/// The identity of the world in a folder that is open or claimed: 0 where there is none, and that of its bytes where it
/// is damaged.
bool lm_identity_at(const folder *place, uint64_t *identity, loam_error *error);
