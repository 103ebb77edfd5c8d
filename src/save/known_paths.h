// A world remembers what it last read or wrote at each path, so that a save never overwrites another program's newer
// save. The caller must hold the world's `saver` mutex.
#pragma once

#include "world/world.h"

/// What the world knows of a path, or NULL.
known_path *lm_known_path_find(const loam_world *world, const char *path);

/// Records the identity of the world at a path. The result stays valid until the next call.
known_path *lm_known_path_set(loam_world *world, const char *path, uint64_t identity, loam_error *error);

/// The identity of the world in a folder that is open or claimed: the checksum of its world.json, or 0 if there is
/// none. For a damaged world.json it is a hash of the raw bytes.
bool lm_identity_at(const folder *place, uint64_t *identity, loam_error *error);
