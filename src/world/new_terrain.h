// Giving a new terrain its chunks, and adding it to its world.
//
// The steps are lm_terrain_create (terrain.h), then lm_terrain_put or lm_terrain_put_all unless a fill supplies the
// ground, and then lm_terrain_finish. No other thread can see the terrain before the last step.
#pragma once

#include "world/terrain.h"

/// Gives a new terrain a level 0 chunk. Takes ownership of `made` even on failure. If `made` is NULL it fails and
/// leaves `error` as it is, so that the result of a function that makes a chunk can be passed unchecked.
bool lm_terrain_put(terrain *land, loam_chunk_key key, chunk *made, loam_error *error);

/// Makes every chunk of a new bounded heightfield from `source`, on all threads. `task` names the work in progress
/// reports.
bool lm_terrain_put_all(terrain *land, fill *source, const char *task, loam_error *error);

/// Checks that a terrain read from a file or a delta has either a fill or all its chunks.
bool lm_terrain_check_whole(const terrain *land, loam_error *error);

/// Once a new terrain has all its chunks, this gives it its snow line and its identity, and builds its coarse levels.
bool lm_terrain_complete(terrain *land, loam_error *error);

/// Completes a new terrain, adds it to its world as an undo step, and releases the caller's reference. If `is_made` is
/// false it only releases the reference. Returns a handle with id 0 on failure.
loam_terrain lm_terrain_finish(terrain *land, bool is_made, loam_error *error);
