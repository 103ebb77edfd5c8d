#pragma once

#include "world/terrain.h"

/// Gives a new terrain a level 0 chunk, which it owns even on failure. NULL for `made` passes a failure on.
bool lm_terrain_put(terrain *land, loam_chunk_key key, chunk *made, loam_error *error);

/// Gives a new bounded terrain all its chunks from `source`, region by region on all threads.
bool lm_terrain_put_all(terrain *land, fill *source, const char *task, loam_error *error);

/// Fails unless a terrain that has been read has every chunk that it has no fill for.
bool lm_terrain_check_whole(const terrain *land, loam_error *error);

/// Ends the making of a new terrain that has all its chunks: gives it its identity, and builds its coarse levels.
bool lm_terrain_complete(terrain *land, loam_error *error);

/// Completes a new terrain, adds it to its world, and gives up the caller's reference.
/// Where `is_made` is false it only gives that up. Returns a handle with id 0 on failure.
loam_terrain lm_terrain_finish(terrain *land, bool is_made, loam_error *error);
