#pragma once

#include "world/terrain.h"

/// Whether a chunk reaches into a world area, which may be NULL for everywhere. For a reader or the writer.
bool lm_chunk_in_area(const terrain *land, loam_chunk_key key, const loam_rect *area);
