// The pager: a cache of decoded chunks, held within the world's memory budget.
//
// A page is one version of one chunk. Terrains, drafts, undo steps and the baseline share pages by reference count. The
// page itself is small and always in memory, but its chunk may be evicted (eviction.h). The page's address says how to
// get the chunk back: it is read from a file, or made again by the fill.
#pragma once

#include "base/slabs.h"
#include "store/scratch.h"
#include "world/kind.h"

#include <assert.h>

typedef struct reader reader;

typedef enum page_home {
    HOME_MEMORY,  ///< The chunk exists only in memory, and must go to the scratch file before eviction.
    HOME_SCRATCH, ///< It is packed in the scratch file.
    HOME_FOLDER,  ///< It is packed in a region file of the terrain's folder.
    HOME_FILL     ///< The terrain's fill can make it again.
} page_home;

/// Where an evicted chunk is loaded from. The size, offset and checksum are those of its packed bytes.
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
    _Atomic bool used;      ///< The clock algorithm's reference bit: set by each read, and cleared by eviction.
    /// A copy of the chunk's flag, so that a query need not touch the chunk's header. It is set before `chunk` is.
    _Atomic bool has_gaps;
    _Atomic uint32_t wanted_by; ///< The number of the last streaming plan that listed this page.
    bool is_fill;               ///< The chunk is unwritten ground, so it is not saved.
    uint32_t holes;             ///< This and the next two are copied from the chunk, and outlast its eviction.
    height_range range;
    uint64_t hash;
    const terrain_kind *kind;
    // The rest is guarded by the pager's mutex.
    int32_t references;
    page_address address;
    struct page *older, *newer; ///< Links in the pager's list of resident pages.
} page;

typedef struct pager {
    /// Guards all pages, and the regions of every terrain. It is never held during file access or compression.
    system_mutex mutex;
    page *oldest, *newest; ///< The resident pages, in the order that the eviction clock visits them.
    _Atomic uint64_t resident_chunks, resident_bytes;
    /// Bytes of chunks that are unlinked, but not yet freed because a reader may still use them.
    _Atomic uint64_t retired_bytes;
    _Atomic bool is_stalled;           ///< A wait for those readers has timed out.
    _Atomic uint64_t bytes_at_failure; ///< The resident bytes when the scratch file last failed, or 0.
    /// The memory of open regions: now, and just after idle ones were last closed.
    _Atomic uint64_t slot_bytes, trimmed_slot_bytes;
    /// Counts the saves that moved pages to new files. A read that fails across such a save is retried.
    uint64_t saves;
    /// The numbers, from 1, of the latest streaming plan and of the oldest in force. A page whose `wanted_by` is at
    /// least `oldest_plan` is pinned, and is not evicted.
    _Atomic uint32_t plans, oldest_plan;
    _Atomic bool has_warned_of_budget;
    scratch scratch;
    slab_list pages;
} pager;

/// Makes a page with one reference. Takes ownership of `decoded` even on failure. If `decoded` is NULL it returns NULL
/// and leaves `error` as it is.
page *lm_page_create(loam_world *world, const terrain_kind *kind, chunk *decoded, bool is_fill, loam_error *error);

/// A page with one reference, for a chunk that is still in its region file.
page *lm_page_create_stored(loam_world *world, const terrain_kind *kind, const region_entry *entry,
                            page_address address, loam_error *error);

/// Reference counting. Each accepts NULL. The `locked` form is for a caller that holds the pager's mutex.
page *lm_page_retain(loam_world *world, page *shared);
void lm_page_release(loam_world *world, page *shared);
void lm_page_release_locked(loam_world *world, page *shared);

/// Makes `*holder` refer to `shared`, and updates both reference counts. Either may be NULL.
void lm_page_assign(loam_world *world, page **holder, page *shared);

/// Gives a page a new address, and frees its old space in the scratch file. The pager's mutex must be held.
void lm_page_move_locked(loam_world *world, page *moved, page_address address);

/// Makes a page independent of its region file, loading its chunk if need be. A save may delete that file while an undo
/// step or the baseline still needs the page.
bool lm_page_detach(reader *scope, const terrain *land, loam_chunk_key key, page *stored, loam_error *error);

/// Loads an evicted page's chunk. This is the slow path of page_chunk.
const chunk *lm_page_load(reader *scope, const terrain *land, loam_chunk_key key, page *wanted, loam_error *error);

/// Writes a page's packed bytes, which are at most its kind's largest_packed. A page that is in a file is copied from
/// there without being decoded.
bool lm_page_pack(reader *scope, const terrain *land, loam_chunk_key key, page *wanted, byte_writer *writer,
                  loam_error *error);

/// These two add a resident page to the newest end of the pager's list, and remove it. The pager's mutex must be held.
static inline void add_to_clock(pager *pages, page *listed)
{
    assert(listed->chunk && listed->references > 0);
    listed->older = pages->newest;
    listed->newer = NULL;
    *(pages->newest ? &pages->newest->newer : &pages->oldest) = listed;
    pages->newest = listed;
    pages->resident_chunks++;
    pages->resident_bytes += listed->chunk->size;
}

static inline void remove_from_clock(pager *pages, page *listed)
{
    assert(pages->resident_chunks > 0 && pages->resident_bytes >= listed->chunk->size);
    *(listed->older ? &listed->older->newer : &pages->oldest) = listed->newer;
    *(listed->newer ? &listed->newer->older : &pages->newest) = listed->older;
    pages->resident_chunks--;
    pages->resident_bytes -= listed->chunk->size;
}

static inline bool pages_match(const page *one, const page *other)
{
    return one->hash == other->hash && one->is_fill == other->is_fill;
}

/// The hash of a written page, or 0 for fill and for NULL.
static inline uint64_t written_hash(const page *held)
{
    return held && !held->is_fill ? held->hash : 0;
}

/// The page's chunk, or NULL if it is evicted. Marks the page as used.
static inline const chunk *page_resident(page *wanted)
{
    // Writing only on a change keeps the cache line shared among reading threads.
    if (!atomic_load_explicit(&wanted->used, memory_order_relaxed)) {
        atomic_store_explicit(&wanted->used, true, memory_order_relaxed);
    }
    return wanted->chunk;
}

/// The page's chunk, loaded if need be, and valid until the reader ends.
static inline const chunk *page_chunk(reader *scope, const terrain *land, loam_chunk_key key, page *wanted,
                                      loam_error *error)
{
    const chunk *decoded = page_resident(wanted);
    return decoded ? decoded : lm_page_load(scope, land, key, wanted, error);
}
