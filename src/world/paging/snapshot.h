// The snapshot that lets a save write the world as it was when the save began, while edits go on.
//
// The snapshot is copy-on-write, region by region. A region is captured by taking a reference to each of its pages.
// That happens just before the region is written, or sooner if a commit is about to change it.
#pragma once

#include "world/terrain.h"

typedef struct captured_pages captured_pages;

/// One region in a running save.
typedef struct saved_region {
    /// Its first member is the key, for terrain.snapshot. `present` is 0 if there is nothing to store.
    region_record record;
    terrain *land;
    bool is_pending;       ///< The save has to write it.
    region_header *header; ///< Set once the region has been written.
    // Guarded by the pager's mutex.
    bool is_captured;
    captured_pages *pages; ///< Set from the capture until the region has been written.
} saved_region;

/// Captures the regions, at all levels, that hold a level 0 chunk and that a running save has yet to write. The writer
/// calls this before it changes the chunk.
bool lm_snapshot_protect(reader *scope, const terrain *land, loam_chunk_key key, loam_error *error);

/// Writes a pending region. Safe from many threads, and while the world is edited.
bool lm_region_write(saved_region *saved, const folder *place, loam_error *error);

/// After a save, points each page that still matches the region's new file at that file, so that it can be evicted
/// without the scratch file. `revision` is the snapshot's. For the writer, with the pager's mutex held.
void lm_region_adopt_file_locked(const saved_region *saved, uint64_t revision);

void lm_saved_region_free(saved_region *saved);
