// Pages that are made when they are asked for: fill, and coarse chunks over ground that has changed.
#include "world/paging/levels.h"

#include "base/error.h"
#include "base/jobs.h"
#include "base/memory.h"
#include "world/terrain.h"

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
        // Without a fill, a child that the index lacks must fail when it is read, and not leave its quarter unset.
        const bool counts =
            land->fill ? slots && has_slot(slots->written, slot_of(child)) : terrain_has_chunk(land, child);
        *written |= (uint32_t)counts << i;
    }
    return true;
}

// A coarse chunk is the fill under its written children. An earlier version saves reading those that have not changed.
static chunk *make_coarse(reader *scope, const terrain *land, loam_chunk_key key, slot_state state, loam_error *error)
{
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

// A page that comes too late for its slot is released, but is still the answer for the reader that made it.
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
    loam_chunk_key *keys;
    size_t count, capacity;
} level_work;

static bool list_stale_chunks(level_work *work, int32_t level, loam_error *error)
{
    loam_world *world = work->land->world;
    bool done = true;
    work->count = 0;
    const region *area = NULL;
    lm_mutex_lock(&world->pager.mutex);
    FOR_EACH_IN_MAP (area, work->land->regions) {
        for (int32_t slot = 0; done && area->unsaved && area->key.level == level && slot < REGION_CHUNKS; slot++) {
            if (!area->slots->stale[slot]) {
                continue;
            }
            loam_chunk_key *keys =
                lm_reserve(&world->desc.allocator, work->keys, &work->capacity, work->count + 1, sizeof *keys, error);
            done = keys != NULL;
            if (done) {
                work->keys = keys;
                keys[work->count++] = key_in_region(area->key, slot);
            }
        }
    }
    lm_mutex_unlock(&world->pager.mutex);
    return done;
}

static bool build_chunk(void *job, int32_t index, loam_error *error)
{
    const level_work *work = job;
    reader scope = reader_begin(work->land->world);
    const bool done = lm_terrain_page(&scope, work->land, work->keys[index], error) != NULL;
    reader_end(&scope);
    return done;
}

bool lm_terrain_build_levels(terrain *land, loam_error *error)
{
    level_work work = {.land = land};
    bool done = true;
    for (int32_t level = 1; done && level < land->levels; level++) {
        done = list_stale_chunks(&work, level, error) &&
               lm_parallel_for(&land->world->desc.jobs, (int32_t)work.count, build_chunk, &work, error);
    }
    lm_release(&land->world->desc.allocator, work.keys);
    return done;
}
