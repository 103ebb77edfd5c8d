// Getting the page of any chunk at any level of detail (LOD), and building those that are made on demand.
//
// Two sorts of page are made on demand: unwritten chunks, which come from the terrain's fill, and coarse chunks over
// edited ground. A commit only marks a coarse chunk as stale, and its next reader rebuilds it from its children.
#pragma once

#include "world/paging/pager.h"

/// The page of a chunk that lies on the terrain, generated or rebuilt if need be. It is valid until the reader ends.
page *lm_terrain_page(reader *scope, const terrain *land, loam_chunk_key key, loam_error *error);

/// Never waits. Returns the chunk if it is in memory, even a stale coarse one, and otherwise NULL with
/// LOAM_ERROR_PENDING. It asks the streamer for a chunk that is missing or stale.
const chunk *lm_resident_chunk(const terrain *land, loam_chunk_key key, loam_error *error);

/// Rebuilds every stale coarse chunk, on all threads. The caller must be the writer, or hold a reference to the
/// terrain.
bool lm_terrain_build_levels(terrain *land, loam_error *error);
