#include "world/paging/levels.h"

#include "base/error.h"
#include "base/jobs.h"
#include "base/memory.h"
#include "world/terrain.h"

#include <assert.h>

/// A consistent copy of one slot, taken under the pager's mutex.
typedef struct slot_state {
    page *held;
    uint8_t stale;
    bool is_written;
    uint64_t revision;
} slot_state;

static slot_state state_of(loam_world *world, const region_slots *slots, int32_t slot)
{
    lm_mutex_lock(&world->pager.mutex);
    const slot_state state = {slots->pages[slot], slots->stale[slot], has_slot(slots->written, slot),
                              slots->revisions[slot]};
    lm_mutex_unlock(&world->pager.mutex);
    return state;
}

static chunk *make_fill(const terrain *land, loam_chunk_key key, loam_error *error)
{
    if (!land->fill) {
        lm_error_set(error, LOAM_ERROR_DAMAGED, "the world's index lacks chunk (%d, %d) of level %d", key.x, key.z,
                     key.level);
        return NULL;
    }
    return land->fill->make(land->fill, terrain_site(land, key), error);
}

static bool find_written_children(reader *scope, const terrain *land, loam_chunk_key key, uint32_t *written,
                                  loam_error *error)
{
    for (int32_t i = 0; i < land->kind->child_count; i++) {
        const loam_chunk_key child = child_key(key, i);
        region_slots *slots = NULL;
        if (!lm_slots_find(scope, land, child, &slots, error)) {
            return false;
        }
        // Without a fill every child counts, so that one missing from the index fails to load instead of leaving its
        // share of the coarse chunk unset.
        const bool counts =
            land->fill ? slots && has_slot(slots->written, slot_of(child)) : terrain_has_chunk(land, child);
        *written |= (uint32_t)counts << i;
    }
    return true;
}

// A coarse chunk is the fill overlaid with its written children. If the slot has a stale version, that is patched
// instead, so that only the children that have changed are read.
static chunk *make_coarse(reader *scope, const terrain *land, loam_chunk_key key, slot_state state, loam_error *error)
{
    assert(key.level > 0 && land->kind->child_count <= MOST_CHILDREN);
    uint32_t written = 0;
    if (!find_written_children(scope, land, key, &written, error)) {
        return NULL;
    }
    const bool can_patch = state.held && !(state.stale & ~written);
    const uint32_t needed = can_patch ? state.stale : written;
    const chunk *children[MOST_CHILDREN] = {NULL};
    for (int32_t i = 0; i < land->kind->child_count; i++) {
        if (needed >> i & 1) {
            children[i] = terrain_chunk(scope, land, child_key(key, i), error);
            if (!children[i]) {
                return NULL;
            }
        }
    }
    chunk *fresh = !can_patch && land->fill ? make_fill(land, key, error) : NULL;
    const chunk *base = can_patch ? page_chunk(scope, land, key, state.held, error) : fresh;
    if (!base && (can_patch || land->fill)) {
        return NULL;
    }
    chunk *made = land->kind->coarsen(terrain_site(land, key), base, children, error);
    lm_release(&land->world->desc.allocator, fresh);
    return made;
}

// Stores a new page in its slot, unless the slot has changed meanwhile. In that case the page is released, but stays
// valid for the reader that made it until that reader ends.
static void offer_page(const terrain *land, loam_chunk_key key, region_slots *slots, slot_state state, page *made)
{
    const int32_t slot = slot_of(key);
    lm_mutex_lock(&land->world->pager.mutex);
    page *unwanted = made;
    if (lm_slots_are_current(land, key, slots) && slots->pages[slot] == state.held &&
        slots->revisions[slot] == state.revision) {
        unwanted = atomic_exchange(&slots->pages[slot], made);
        slots->stale[slot] = 0;
    }
    lm_page_release_locked(land->world, unwanted);
    lm_mutex_unlock(&land->world->pager.mutex);
}

page *lm_terrain_page(reader *scope, const terrain *land, loam_chunk_key key, loam_error *error)
{
    region_slots *slots = lm_slots_open(scope, land, key, error);
    if (!slots) {
        return NULL;
    }
    const slot_state state = state_of(land->world, slots, slot_of(key));
    if (state.held && !state.stale) {
        return state.held;
    }
    chunk *decoded = state.is_written ? make_coarse(scope, land, key, state, error) : make_fill(land, key, error);
    page *made = lm_page_create(land->world, land->kind, decoded, !state.is_written, error);
    if (made) {
        offer_page(land, key, slots, state, made);
    }
    scope->has_loaded = true;
    return made;
}

const chunk *lm_resident_chunk(const terrain *land, loam_chunk_key key, loam_error *error)
{
    const region_slots *slots = open_slots_of(land, key);
    page *held = slots ? slots->pages[slot_of(key)] : NULL;
    const chunk *found = held ? page_resident(held) : NULL;
    if (!found || slots->stale[slot_of(key)]) {
        lm_stream_request(land->world, land->id, key);
    }
    if (!found) {
        lm_error_set(error, LOAM_ERROR_PENDING, "the ground is not in memory yet");
    }
    return found;
}

typedef struct level_work {
    terrain *land;
    key_list stale;
} level_work;

static bool list_stale_chunks(level_work *work, int32_t level, loam_error *error)
{
    loam_world *world = work->land->world;
    bool done = true;
    work->stale.count = 0;
    const region *area = NULL;
    lm_mutex_lock(&world->pager.mutex);
    FOR_EACH_IN_MAP (area, work->land->regions) {
        for (int32_t slot = 0; done && area->unsaved && area->key.level == level && slot < REGION_CHUNKS; slot++) {
            done = !area->slots->stale[slot] || lm_key_list_add(&work->stale, key_in_region(area->key, slot), error);
        }
    }
    lm_mutex_unlock(&world->pager.mutex);
    return done;
}

static bool build_chunk(void *job, int32_t index, loam_error *error)
{
    const level_work *work = job;
    reader scope = reader_begin(work->land->world);
    const bool done = lm_terrain_page(&scope, work->land, work->stale.keys[index], error) != NULL;
    reader_end(&scope);
    return done;
}

bool lm_terrain_build_levels(terrain *land, loam_error *error)
{
    level_work work = {.land = land, .stale.allocator = &land->world->desc.allocator};
    bool done = true;
    for (int32_t level = 1; done && level < land->levels; level++) {
        done = list_stale_chunks(&work, level, error) &&
               lm_parallel_for(&land->world->desc.jobs, (int32_t)work.stale.count, build_chunk, &work, error);
    }
    lm_key_list_free(&work.stale);
    return done;
}
