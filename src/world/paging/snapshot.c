#include "world/paging/snapshot.h"

#include "store/region_builder.h"

#include <assert.h>

struct captured_pages {
    uint64_t written;
    page *pages[REGION_CHUNKS];
    height_range ranges[REGION_CHUNKS];
};

static bool is_captured(const saved_region *saved)
{
    system_mutex *mutex = &saved->land->world->pager.mutex;
    lm_mutex_lock(mutex);
    const bool is = saved->is_captured;
    lm_mutex_unlock(mutex);
    return is;
}

// Opens the region and builds any coarse page that it lacks. The region may be closed again before the mutex is taken.
static const region_slots *fill_slots(reader *scope, const saved_region *saved, loam_error *error)
{
    const region_slots *slots = lm_slots_open(scope, saved->land, key_in_region(saved->record.key, 0), error);
    for (int32_t slot = 0; slots && slot < REGION_CHUNKS; slot++) {
        if (has_slot(slots->written, slot) && !slots->pages[slot] &&
            !lm_terrain_page(scope, saved->land, key_in_region(saved->record.key, slot), error)) {
            return NULL;
        }
    }
    return slots;
}

// Fails if the region is captured already, or if its slots are no longer complete and current.
static bool capture_locked(saved_region *saved, const region_slots *slots, captured_pages *pages)
{
    bool is_whole = !saved->is_captured;
    for (int32_t slot = 0; slot < REGION_CHUNKS; slot++) {
        is_whole = is_whole && (slots->pages[slot] || !has_slot(slots->written, slot));
    }
    if (!is_whole || !lm_slots_are_current(saved->land, key_in_region(saved->record.key, 0), slots)) {
        return false;
    }
    pages->written = slots->written;
    for (int32_t slot = 0; slot < REGION_CHUNKS; slot++) {
        pages->pages[slot] = has_slot(pages->written, slot) ? slots->pages[slot] : NULL;
        pages->ranges[slot] = unpack_range(slots->ranges[slot]);
        if (pages->pages[slot]) {
            pages->pages[slot]->references++;
        }
    }
    saved->pages = pages;
    saved->is_captured = true;
    return true;
}

static bool capture(reader *scope, saved_region *saved, loam_error *error)
{
    loam_world *world = saved->land->world;
    while (!is_captured(saved)) {
        const region_slots *slots = fill_slots(scope, saved, error);
        captured_pages *pages = slots ? lm_allocate(&world->desc.allocator, 1, sizeof *pages, error) : NULL;
        if (!pages) {
            return false;
        }
        lm_mutex_lock(&world->pager.mutex);
        const bool is_taken = capture_locked(saved, slots, pages);
        lm_mutex_unlock(&world->pager.mutex);
        lm_release(&world->desc.allocator, is_taken ? NULL : pages);
    }
    return true;
}

bool lm_snapshot_protect(reader *scope, const terrain *land, loam_chunk_key key, loam_error *error)
{
    for (; land->snapshot && key.level < land->levels; key = parent_key(key)) {
        saved_region *saved = key_map_find(land->snapshot, region_key_of(key));
        if (saved && !capture(scope, saved, error)) {
            return false;
        }
    }
    return true;
}

static void release_pages(saved_region *saved)
{
    loam_world *world = saved->land->world;
    for (int32_t slot = 0; saved->pages && slot < REGION_CHUNKS; slot++) {
        lm_page_release(world, saved->pages->pages[slot]);
    }
    lm_release(&world->desc.allocator, saved->pages);
    saved->pages = NULL;
}

static bool add_chunk(const saved_region *saved, int32_t slot, region_builder *file, loam_error *error)
{
    page *held = saved->pages->pages[slot];
    byte_writer writer = {lm_builder_room(file, error)};
    reader scope = reader_begin(saved->land->world);
    const bool done =
        writer.next && lm_page_pack(&scope, saved->land, key_in_region(saved->record.key, slot), held, &writer, error);
    reader_end(&scope);
    if (done) {
        lm_builder_add(file, slot,
                       (region_entry){.hash = held->hash, .range = saved->pages->ranges[slot], .holes = held->holes},
                       writer.next);
    }
    return done;
}

bool lm_region_write(saved_region *saved, const folder *place, loam_error *error)
{
    assert(saved->is_pending && !saved->header);
    const terrain *land = saved->land;
    const loam_allocator *allocator = &land->world->desc.allocator;
    saved->header = lm_allocate(allocator, 1, sizeof *saved->header, error);
    reader scope = reader_begin(land->world);
    bool done = saved->header && capture(&scope, saved, error);
    reader_end(&scope);
    if (!done) {
        return false;
    }
    region_builder file = lm_builder_begin(allocator, saved->record.key, saved->pages->written, saved->header);
    for (int32_t slot = 0; done && slot < REGION_CHUNKS; slot++) {
        done = !has_slot(file.record.present, slot) || add_chunk(saved, slot, &file, error);
    }
    release_pages(saved);
    done = lm_builder_end(&file, done, place, land->id, error);
    // Commits read the record's key meanwhile, so only the members after it are copied.
    const size_t start = offsetof(region_record, present);
    memcpy((char *)&saved->record + start, (const char *)&file.record + start, sizeof file.record - start);
    return done;
}

void lm_region_adopt_file_locked(const saved_region *saved, uint64_t revision)
{
    region *area = key_map_find(saved->land->regions, saved->record.key);
    if (!saved->header || !area) {
        return;
    }
    area->record = saved->record;
    area->unsaved = area->revision > revision;
    const region_slots *slots = area->slots;
    for (int32_t slot = 0; slots && slot < REGION_CHUNKS; slot++) {
        const region_entry *entry = &saved->header->entries[slot];
        if (has_slot(saved->record.present, slot) && written_hash(slots->pages[slot]) == entry->hash) {
            const page_address address = {HOME_FOLDER, entry->size, saved->header->offsets[slot], entry->checksum,
                                          saved->record.name};
            lm_page_move_locked(saved->land->world, slots->pages[slot], address);
        }
    }
}

void lm_saved_region_free(saved_region *saved)
{
    release_pages(saved);
    lm_release(&saved->land->world->desc.allocator, saved->header);
}
