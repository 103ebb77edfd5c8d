#include "terrain/region_save.h"

#include "base/memory.h"
#include "store/region_builder.h"

static bool add_chunk(reader *scope, const terrain *land, loam_chunk_key key, height_range range, region_builder *file,
                      loam_error *error)
{
    byte_writer writer = {lm_builder_room(file, error)};
    page *held = writer.next ? lm_terrain_page(scope, land, key, error) : NULL;
    if (!held || !lm_page_pack(scope, land, key, held, &writer, error)) {
        return false;
    }
    lm_builder_add(file, slot_of(key), (region_entry){.hash = held->hash, .range = range, .holes = held->holes},
                   writer.next);
    return true;
}

bool lm_region_write(saved_region *saved, const folder *place, loam_error *error)
{
    const terrain *land = saved->land;
    const loam_allocator *allocator = &land->world->desc.allocator;
    const loam_chunk_key area = saved->record.key;
    saved->header = lm_allocate(allocator, 1, sizeof *saved->header, error);
    reader scope = reader_begin(land->world);
    const region_slots *slots = saved->header ? lm_slots_open(&scope, land, key_in_region(area, 0), error) : NULL;
    region_builder file = lm_builder_begin(allocator, area, slots ? slots->written : 0, saved->header);
    bool done = slots != NULL;
    for (int32_t slot = 0; done && slot < REGION_CHUNKS; slot++) {
        done = !has_slot(file.record.present, slot) ||
               add_chunk(&scope, land, key_in_region(area, slot), unpack_range(slots->ranges[slot]), &file, error);
    }
    reader_end(&scope);
    done = lm_builder_end(&file, done, place, land->id, error);
    saved->record = file.record;
    return done;
}

void lm_region_settle_locked(const saved_region *saved)
{
    region *area = key_map_find(saved->land->regions, saved->record.key);
    if (!saved->header || !area) {
        return;
    }
    area->record = saved->record;
    area->unsaved = false;
    const region_slots *slots = area->slots;
    for (int32_t slot = 0; slots && slot < REGION_CHUNKS; slot++) {
        if (has_slot(saved->record.present, slot)) {
            const region_entry *entry = &saved->header->entries[slot];
            const page_address address = {HOME_FOLDER, entry->size, saved->header->offsets[slot], entry->checksum,
                                          saved->record.name};
            lm_page_move_locked(saved->land->world, slots->pages[slot], address);
        }
    }
}
