// Limiting a delta to an area of the world. Sender and receiver both use this test.
#pragma once

#include "world/terrain.h"

/// Whether a chunk overlaps a world area. NULL means everywhere, and so does any area on a tilted terrain. For a reader
/// or the writer.
bool lm_chunk_in_area(const terrain *land, loam_chunk_key key, const loam_rect *area);
