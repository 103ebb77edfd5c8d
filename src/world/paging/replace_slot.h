// Replacing the page of a level 0 chunk, in two steps of which only the first can fail. For the writer, or for the
// maker of a terrain that is not yet in the world.
#pragma once

#include "world/terrain.h"

/// Opens every region that lm_slot_replace will need for this chunk.
bool lm_slot_prepare(reader *scope, const terrain *land, loam_chunk_key key, loam_error *error);

/// Puts a page, or NULL for the fill, in a slot, which takes its own reference. Updates the min/max tree above it and
/// the terrain's totals, and marks the coarse chunks above it as stale. The pager's mutex must be held.
void lm_slot_replace(terrain *land, loam_chunk_key key, page *replacement, uint64_t revision);
