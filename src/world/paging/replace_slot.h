#pragma once

#include "world/terrain.h"

/// Opens all that lm_slot_replace will need for a level 0 chunk. For the writer, or the maker of a new terrain.
bool lm_slot_prepare(reader *scope, const terrain *land, loam_chunk_key key, loam_error *error);

/// Puts a page, or NULL for the fill, in a level 0 slot, and brings the tree and totals above it up to date. The
/// pager's mutex must be held.
void lm_slot_replace(terrain *land, loam_chunk_key key, page *replacement, uint64_t revision);
