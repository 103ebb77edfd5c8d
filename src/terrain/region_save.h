// Writing one region to a folder, and then moving its pages there.
#pragma once

#include "terrain/terrain.h"

typedef struct saved_region {
    terrain *land;
    region_record record;  ///< No chunk is present in a region that has nothing to store.
    region_header *header; ///< From the world's allocator. NULL where the folder had the region already.
} saved_region;

/// Writes the region whose key is in the record. Its coarse chunks must be up to date. Safe from many threads.
bool lm_region_write(saved_region *saved, const folder *place, loam_error *error);

/// Makes the written file the home of the region's pages. The pager's mutex must be held.
void lm_region_settle_locked(const saved_region *saved);
