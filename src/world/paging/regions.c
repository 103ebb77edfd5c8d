#include "world/paging/regions.h"

#include "base/error.h"
#include "base/memory.h"
#include "world/terrain.h"

/// The memory that an open region takes, including its pages but not their chunks.
#define OPEN_REGION_BYTES (sizeof(region) + sizeof(region_slots) + REGION_CHUNKS * sizeof(page))

static void release_slots_locked(loam_world *world, region_slots *slots)
{
    for (int32_t slot = 0; slot < REGION_CHUNKS; slot++) {
        lm_page_release_locked(world, slots->pages[slot]);
    }
    lm_retire_block(world, &slots->retiree);
}

static void close_region_locked(terrain *land, region *area)
{
    loam_world *world = land->world;
    region_slots *slots = atomic_exchange(&area->slots, NULL);
    if (slots) {
        _Atomic(region_slots *) *shortcut = &land->shortcuts[shortcut_of(area->key)];
        *shortcut = *shortcut == slots ? NULL : *shortcut;
        release_slots_locked(world, slots);
        world->pager.slot_bytes -= OPEN_REGION_BYTES;
    }
}

static region *add_region_locked(terrain *land, loam_chunk_key region_key, loam_error *error)
{
    loam_world *world = land->world;
    key_map *map = land->regions;
    key_map *roomy = lm_key_map_with_room(&world->desc.allocator, map, 1, error);
    if (!roomy) {
        return NULL;
    }
    land->regions = roomy;
    if (map && roomy != map) {
        lm_retire_block(world, &map->retiree);
    }
    region *area = lm_allocate_zeroed(&world->desc.allocator, 1, sizeof *area, error);
    if (area) {
        area->key = region_key;
        lm_key_map_add(roomy, area);
    }
    return area;
}

static bool is_plausible(const terrain *land, const region_record *record)
{
    const loam_chunk_key key = record->key;
    const int32_t reach = INT32_MAX / REGION_SIDE;
    bool plausible = key.level >= 0 && key.level < land->levels && key.x > -reach && key.x < reach && key.z > -reach &&
                     key.z < reach && record->present != 0 && !key_map_find(land->regions, key) &&
                     record->range.low >= NO_RANGE.high && record->range.high <= NO_RANGE.low;
    for (int32_t slot = 0; plausible && slot < REGION_CHUNKS; slot++) {
        plausible = !has_slot(record->present, slot) || terrain_has_chunk(land, key_in_region(key, slot));
    }
    return plausible;
}

bool lm_region_add_stored(terrain *land, const region_record *record, loam_error *error)
{
    if (!is_plausible(land, record)) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "the index lists a region that does not fit the terrain");
    }
    lm_mutex_lock(&land->world->pager.mutex);
    region *area = add_region_locked(land, record->key, error);
    if (area) {
        area->record = *record;
    }
    if (area && record->key.level == 0) {
        land->hash += record->hash;
        land->holes += record->holes;
        land->written_chunks += (uint64_t)__builtin_popcountll(record->present);
        land->range = pack_range(join_ranges(unpack_range(land->range), record->range));
    }
    lm_mutex_unlock(&land->world->pager.mutex);
    return area != NULL;
}

static bool read_slots(const terrain *land, const folder *place, const region_record *record, region_slots *slots,
                       loam_error *error)
{
    region_header header;
    if (!lm_region_read_header(place, record, &header, error)) {
        lm_error_name_region(record->key, error);
        return false;
    }
    slots->written = record->present;
    for (int32_t slot = 0; slot < REGION_CHUNKS; slot++) {
        if (!has_slot(record->present, slot)) {
            continue;
        }
        const region_entry *entry = &header.entries[slot];
        if (entry->size > land->kind->largest_packed) {
            lm_error_set(error, LOAM_ERROR_DAMAGED, "a chunk is too large");
            lm_error_name_region(record->key, error);
            return false;
        }
        const page_address address = {HOME_FOLDER, entry->size, header.offsets[slot], entry->checksum, record->name};
        slots->ranges[slot] = pack_range(entry->range);
        slots->pages[slot] = lm_page_create_stored(land->world, land->kind, entry, address, error);
        if (!slots->pages[slot]) {
            return false;
        }
    }
    return true;
}

// Recovers from a coarse region whose file is missing or damaged, so that rays and edits still work. The slots get
// their ranges from the level below, and the chunks are rebuilt when they are read.
static bool derive_slots(reader *scope, const terrain *land, const region_record *record, region_slots *slots,
                         loam_error *failure)
{
    if (record->key.level == 0 || (failure->code != LOAM_ERROR_MISSING && failure->code != LOAM_ERROR_DAMAGED)) {
        return false;
    }
    lm_world_report(land->world, failure);
    slots->written = record->present;
    for (int32_t slot = 0; slot < REGION_CHUNKS; slot++) {
        height_range range = NO_RANGE;
        for (int32_t i = 0; has_slot(record->present, slot) && i < land->kind->child_count; i++) {
            const loam_chunk_key child = child_key(key_in_region(record->key, slot), i);
            region_slots *below = NULL;
            if (!lm_slots_find(scope, land, child, &below, failure)) {
                return false;
            }
            range = join_ranges(range, lm_slot_range(land, below, child));
        }
        slots->ranges[slot] = pack_range(range);
    }
    return true;
}

// One attempt to open a region. The mutex is not held while the file is read. If a save has moved the files meanwhile,
// it succeeds but leaves `*result` NULL, and the caller tries again.
static bool try_to_open(reader *scope, terrain *land, loam_chunk_key region_key, region_slots **result,
                        loam_error *error)
{
    loam_world *world = land->world;
    lm_mutex_lock(&world->pager.mutex);
    const region *known = key_map_find(land->regions, region_key);
    const region_record record = known ? known->record : (region_record){0};
    const folder *place = terrain_folder(land);
    const uint64_t saves = world->pager.saves;
    lm_mutex_unlock(&world->pager.mutex);

    region_slots *slots = lm_allocate_zeroed(&world->desc.allocator, 1, sizeof *slots, error);
    if (!slots) {
        return false;
    }
    const bool is_read = !record.present || read_slots(land, place, &record, slots, error);
    bool done = is_read || derive_slots(scope, land, &record, slots, error);

    lm_mutex_lock(&world->pager.mutex);
    if (saves != world->pager.saves) {
        done = true;
    } else if (done) {
        region *area = key_map_find(land->regions, region_key);
        area = area ? area : add_region_locked(land, region_key, error);
        if (area && !area->slots) {
            slots->key = region_key;
            area->slots = slots;
            land->shortcuts[shortcut_of(region_key)] = slots;
            area->unsaved = !is_read;
            world->pager.slot_bytes += OPEN_REGION_BYTES;
        }
        *result = area ? area->slots : NULL;
        done = area != NULL;
    }
    if (*result != slots) {
        release_slots_locked(world, slots);
    }
    lm_mutex_unlock(&world->pager.mutex);
    return done;
}

region_slots *lm_slots_search(const terrain *land, int32_t x, int32_t y, int32_t z, int32_t level)
{
    const region *area = key_map_find(land->regions, (loam_chunk_key){x, y, z, level});
    return area ? area->slots : NULL;
}

region_slots *lm_slots_open(reader *scope, const terrain *land, loam_chunk_key key, loam_error *error)
{
    region_slots *slots = open_slots_of(land, key);
    loam_error caught;
    while (!slots) {
        scope->has_loaded = true;
        if (!try_to_open(scope, (terrain *)land, region_key_of(key), &slots, &caught)) {
            pass_error(error, &caught);
            return NULL;
        }
    }
    return slots;
}

bool lm_slots_find(reader *scope, const terrain *land, loam_chunk_key key, region_slots **slots, loam_error *error)
{
    const region *area = key_map_find(land->regions, region_key_of(key));
    *slots = area ? area->slots : NULL;
    if (area && !*slots) {
        *slots = lm_slots_open(scope, land, key, error);
    }
    return !area || *slots;
}

bool lm_slots_are_current(const terrain *land, loam_chunk_key key, const region_slots *slots)
{
    return open_slots_of(land, key) == slots;
}

height_range lm_slot_range(const terrain *land, const region_slots *slots, loam_chunk_key key)
{
    if (slots && has_slot(slots->written, slot_of(key))) {
        return unpack_range(slots->ranges[slot_of(key)]);
    }
    const fill *unwritten = land->fill;
    if (!unwritten || !terrain_has_chunk(land, key)) {
        return NO_RANGE;
    }
    return unwritten->range_of ? unwritten->range_of(unwritten, key) : unwritten->range;
}

bool lm_regions_are_many(const loam_world *world)
{
    return world->pager.slot_bytes > world->pager.trimmed_slot_bytes + world->desc.memory_budget / 16 + (256 << 10);
}

bool lm_slots_hold_chunks(const region_slots *slots)
{
    for (int32_t slot = 0; slot < REGION_CHUNKS; slot++) {
        const page *held = slots->pages[slot];
        if (held && held->chunk) {
            return true;
        }
    }
    return false;
}

// A region that has been edited stays open, since only its slots know which chunks changed when.
static bool is_idle(const region *area)
{
    return area->slots && !area->unsaved && area->revision == 0 && !lm_slots_hold_chunks(area->slots);
}

static void destroy_region(retiree *self, void *context)
{
    lm_release(&((loam_world *)context)->desc.allocator, (char *)self - offsetof(region, retiree));
}

static void retire_region(loam_world *world, region *area)
{
    area->retiree.destroy = destroy_region;
    lm_retire(&world->epoch, &area->retiree);
}

// Closes a terrain's idle regions, and drops those that were never saved. A key_map cannot remove items, so it is
// replaced.
static void trim_regions(terrain *land)
{
    loam_world *world = land->world;
    lm_mutex_lock(&world->pager.mutex);
    key_map *map = land->regions;
    key_map *kept = map ? lm_key_map_create(&world->desc.allocator, map->count, NULL) : NULL;
    if (kept) {
        region *area = NULL;
        FOR_EACH_IN_MAP (area, map) {
            if (is_idle(area)) {
                close_region_locked(land, area);
            }
            if (area->slots || area->record.present) {
                lm_key_map_add(kept, area);
            }
        }
        // The new map is published first, since nothing may be retired while readers can still find it.
        land->regions = kept;
        FOR_EACH_IN_MAP (area, map) {
            if (!area->slots && !area->record.present) {
                retire_region(world, area);
            }
        }
        lm_retire_block(world, &map->retiree);
    }
    world->pager.trimmed_slot_bytes = world->pager.slot_bytes;
    lm_mutex_unlock(&world->pager.mutex);
}

void lm_regions_trim_all(loam_world *world)
{
    const terrain_list *list = world->terrains;
    for (int32_t i = 0; i < list->count; i++) {
        trim_regions(list->items[i]);
    }
}

void lm_regions_destroy(terrain *land)
{
    loam_world *world = land->world;
    key_map *map = land->regions;
    region *area = NULL;
    lm_mutex_lock(&world->pager.mutex);
    FOR_EACH_IN_MAP (area, map) {
        close_region_locked(land, area);
        lm_release(&world->desc.allocator, area);
    }
    lm_mutex_unlock(&world->pager.mutex);
    lm_release(&world->desc.allocator, map);
}
