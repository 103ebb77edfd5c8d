#pragma once

#include "world/paging/pager.h"

/// The page of a chunk that lies on the terrain: read, built or generated where it must be.
page *lm_terrain_page(reader *scope, const terrain *land, loam_chunk_key key, loam_error *error);

/// A chunk if it is in memory, even a coarse one that is out of date. Otherwise NULL, with LOAM_ERROR_PENDING.
/// What is missing or out of date is asked for.
const chunk *lm_resident_chunk(const terrain *land, loam_chunk_key key, loam_error *error);

/// Builds every coarse chunk that is out of date, on all threads. For the writer, or the maker of a new terrain.
bool lm_terrain_build_levels(terrain *land, loam_error *error);
