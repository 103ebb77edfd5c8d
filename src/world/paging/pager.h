// The pager keeps decoded chunks within the memory budget.
//
// A page is one version of one chunk. Terrains, drafts and undo steps share pages, and any page's chunk can be
// evicted: what is saved is read again, what is fill is made again, and the rest goes to a scratch file first.
#pragma once

#include "base/slabs.h"
#include "store/scratch.h"
#include "world/kind.h"

typedef struct reader reader;

typedef enum page_home {
    HOME_MEMORY,
    HOME_SCRATCH,
    HOME_FOLDER,
    HOME_FILL
} page_home;

/// Where an evicted chunk comes back from.
typedef struct page_address {
    page_home home;
    uint32_t size;
    uint64_t offset;
    uint64_t checksum;
    uint64_t region_name;
} page_address;

typedef struct page {
    retiree retiree;
    _Atomic(chunk *) chunk; ///< NULL while evicted.
    _Atomic bool used;      ///< Since the eviction clock last came by.
    _Atomic bool has_gaps;  ///< As in the chunk, so that a query need not touch its header. Set before the chunk is.
    _Atomic uint32_t wanted_by; ///< The number of the last streaming plan that held it.
    bool is_fill;
    uint32_t holes;
    height_range range;
    uint64_t hash;
    const terrain_kind *kind;
    // The rest is guarded by the pager's mutex.
    int32_t references;
    page_address address;
    struct page *older, *newer;
} page;

typedef struct pager {
    /// Guards pages, and the regions of every terrain. Never held during a read, a write or any packing.
    system_mutex mutex;
    page *oldest, *newest;
    _Atomic uint64_t resident_chunks, resident_bytes;
    _Atomic uint64_t retired_bytes;    ///< Of chunks that are out of reach, and wait for readers to leave.
    _Atomic bool is_stalled;           ///< Waiting for those readers has been given up.
    _Atomic uint64_t bytes_at_failure; ///< The resident bytes when the scratch file last failed, or 0.
    _Atomic uint64_t slot_bytes, trimmed_slot_bytes; ///< In open regions: now, and when idle ones were last closed.
    uint64_t saves; ///< Rises when pages move to new files, so that a read of an old one is tried again.
    /// Streaming plans are numbered from 1. A page that is wanted by the oldest one in force, or a later, stays.
    _Atomic uint32_t plans, oldest_plan;
    _Atomic bool has_warned_of_budget;
    scratch scratch;
    slab_list pages;
} pager;

/// A page with one reference, which owns `decoded` even on failure. NULL for `decoded` passes a failure on.
page *lm_page_create(loam_world *world, const terrain_kind *kind, chunk *decoded, bool is_fill, loam_error *error);

/// A page with one reference, for a chunk that is still in its region file.
page *lm_page_create_stored(loam_world *world, const terrain_kind *kind, const region_entry *entry,
                            page_address address, loam_error *error);

/// Each accepts NULL. The `locked` forms are for a caller that holds the pager's mutex.
page *lm_page_retain(loam_world *world, page *shared);
void lm_page_release(loam_world *world, page *shared);
void lm_page_release_locked(loam_world *world, page *shared);

/// Makes `*holder` refer to `shared`. Either may be NULL.
void lm_page_assign(loam_world *world, page **holder, page *shared);

/// Gives a page a new home. The mutex must be held.
void lm_page_move_locked(loam_world *world, page *moved, page_address address);

/// Frees a page from its region file, which a save may remove while an undo step still needs the page.
bool lm_page_detach(reader *scope, const terrain *land, loam_chunk_key key, page *stored, loam_error *error);

/// Reads or makes an evicted page's chunk.
const chunk *lm_page_load(reader *scope, const terrain *land, loam_chunk_key key, page *wanted, loam_error *error);

/// Writes the page's packed bytes, at most its kind's largest_packed, without decoding them where it need not.
bool lm_page_pack(reader *scope, const terrain *land, loam_chunk_key key, page *wanted, byte_writer *writer,
                  loam_error *error);

static inline void add_to_clock(pager *pages, page *listed)
{
    listed->older = pages->newest;
    listed->newer = NULL;
    *(pages->newest ? &pages->newest->newer : &pages->oldest) = listed;
    pages->newest = listed;
    pages->resident_chunks++;
    pages->resident_bytes += listed->chunk->size;
}

static inline void remove_from_clock(pager *pages, page *listed)
{
    *(listed->older ? &listed->older->newer : &pages->oldest) = listed->newer;
    *(listed->newer ? &listed->newer->older : &pages->newest) = listed->older;
    pages->resident_chunks--;
    pages->resident_bytes -= listed->chunk->size;
}

static inline bool pages_match(const page *one, const page *other)
{
    return one->hash == other->hash && one->is_fill == other->is_fill;
}

/// The hash of a page that holds more than the fill, else 0. Accepts NULL.
static inline uint64_t written_hash(const page *held)
{
    return held && !held->is_fill ? held->hash : 0;
}

static inline const chunk *page_resident(page *wanted)
{
    // Writing only on a change keeps the cache line shared among reading threads.
    if (!atomic_load_explicit(&wanted->used, memory_order_relaxed)) {
        atomic_store_explicit(&wanted->used, true, memory_order_relaxed);
    }
    return wanted->chunk;
}

/// The page's chunk, valid until the reader ends.
static inline const chunk *page_chunk(reader *scope, const terrain *land, loam_chunk_key key, page *wanted,
                                      loam_error *error)
{
    const chunk *decoded = page_resident(wanted);
    return decoded ? decoded : lm_page_load(scope, land, key, wanted, error);
}
