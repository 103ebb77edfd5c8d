// A save writes the world as it was when the save began, while edits go on.
//
// The snapshot is copy-on-write, by region. A region's pages are captured just before it is written, or sooner by the
// commit that is about to change it.
#pragma once

#include "world/terrain.h"

typedef struct captured_pages captured_pages;

typedef struct saved_region {
    region_record record; ///< It starts with its key. No chunk is present in a region that has nothing to store.
    terrain *land;
    bool is_pending;       ///< The folder does not have it yet.
    region_header *header; ///< From the world's allocator, once it has been written.
    // Guarded by the pager's mutex.
    bool is_captured;
    captured_pages *pages; ///< From then until it has been written.
} saved_region;

/// For the writer, before it changes a level 0 chunk: captures the regions over that which a save has yet to write.
bool lm_snapshot_protect(reader *scope, const terrain *land, loam_chunk_key key, loam_error *error);

/// Writes a pending region. Safe from many threads, and while the world is edited.
bool lm_region_write(saved_region *saved, const folder *place, loam_error *error);

/// Makes the written file the home of those of the region's pages that have not changed since the snapshot was taken at
/// `revision`. For the writer, with the pager's mutex held.
void lm_region_adopt_file_locked(const saved_region *saved, uint64_t revision);

void lm_saved_region_free(saved_region *saved);
