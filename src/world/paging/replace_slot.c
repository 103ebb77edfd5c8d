#include "world/paging/replace_slot.h"

#include <assert.h>

bool lm_slot_prepare(reader *scope, const terrain *land, loam_chunk_key key, loam_error *error)
{
    for (; key.level < land->levels; key = parent_key(key)) {
        // A region is one chunk high, so in an octree half of a chunk's siblings lie in another region.
        region_slots *others = NULL;
        if (!lm_slots_open(scope, land, key, error) ||
            !lm_slots_find(scope, land, (loam_chunk_key){key.x, key.y ^ 1, key.z, key.level}, &others, error)) {
            return false;
        }
    }
    return true;
}

// The region of a chunk for which lm_slot_prepare has succeeded.
static region *prepared_region(const terrain *land, loam_chunk_key key)
{
    region *area = key_map_find(land->regions, region_key_of(key));
    if (!area || !area->slots) {
        __builtin_trap();
    }
    return area;
}

static region_slots *mark_slot(terrain *land, loam_chunk_key key, bool is_written, height_range range,
                               uint64_t revision)
{
    region *area = prepared_region(land, key);
    region_slots *slots = area->slots;
    const uint64_t bit = (uint64_t)1 << slot_of(key);
    area->unsaved = true;
    area->revision = revision;
    atomic_store_explicit(&slots->ranges[slot_of(key)], pack_range(range), memory_order_release);
    atomic_store_explicit(&slots->revisions[slot_of(key)], revision, memory_order_release);
    atomic_store_explicit(&slots->written, is_written ? slots->written | bit : slots->written & ~bit,
                          memory_order_release);
    return slots;
}

// Updates the slot above `child`. Its page is only marked as stale, and is rebuilt when it is next read, so that an
// edit costs the same on any size of land.
static region_slots *update_parent(terrain *land, loam_chunk_key child, uint64_t revision)
{
    const loam_chunk_key key = parent_key(child);
    bool is_written = false;
    height_range range = NO_RANGE;
    for (int32_t i = 0; i < land->kind->child_count; i++) {
        const loam_chunk_key sibling = child_key(key, i);
        const region_slots *below = open_slots_of(land, sibling);
        is_written = is_written || (below && has_slot(below->written, slot_of(sibling)));
        range = join_ranges(range, lm_slot_range(land, below, sibling));
    }
    region_slots *slots = mark_slot(land, key, is_written, range, revision);
    const int32_t slot = slot_of(key);
    const uint8_t stale = (uint8_t)(is_written ? slots->stale[slot] | 1 << child_number(child) : 0);
    atomic_store_explicit(&slots->stale[slot], stale, memory_order_release);
    if (!is_written) {
        lm_page_release_locked(land->world, atomic_exchange(&slots->pages[slot], NULL));
    }
    return slots;
}

static void add_to_totals(terrain *land, loam_chunk_key key, const page *counted, int64_t sign)
{
    if (counted && !counted->is_fill) {
        land->hash += (uint64_t)sign * lm_placed_hash(key, counted->hash);
        land->holes += (uint64_t)sign * counted->holes;
        land->written_chunks += (uint64_t)sign;
    }
}

void lm_slot_replace(terrain *land, loam_chunk_key key, page *replacement, uint64_t revision)
{
    assert(key.level == 0);
    assert(!replacement || (replacement->references > 0 && replacement->kind == land->kind));
    region_slots *own = prepared_region(land, key)->slots;
    if (replacement) {
        replacement->references++;
    }
    page *former = atomic_exchange(&own->pages[slot_of(key)], replacement);
    add_to_totals(land, key, former, -1);
    add_to_totals(land, key, replacement, 1);
    lm_page_release_locked(land->world, former);

    const bool is_written = replacement && !replacement->is_fill;
    const region_slots *slots = mark_slot(land, key, is_written, is_written ? replacement->range : NO_RANGE, revision);
    for (; key.level + 1 < land->levels; key = parent_key(key)) {
        slots = update_parent(land, key, revision);
    }
    const height_range top = lm_slot_range(land, slots, key);
    // The top chunk of bounded land covers all of it. Endless land has many top chunks, so its range only grows.
    const bool is_whole = land->grid.domain != LOAM_DOMAIN_ENDLESS;
    land->range = pack_range(is_whole ? top : join_ranges(top, unpack_range(land->range)));
}
