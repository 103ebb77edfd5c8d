#include "terrain/region_save.h"

#include "base/hash.h"
#include "base/memory.h"

typedef struct file_bytes {
    uint8_t *bytes;
    size_t size, capacity;
} file_bytes;

static bool append_chunk(reader *scope, const terrain *land, loam_chunk_key key, file_bytes *file, region_entry *entry,
                         loam_error *error)
{
    uint8_t *bytes = lm_reserve(&scope->world->desc.allocator, file->bytes, &file->capacity,
                                file->size + LARGEST_PACKED_CHUNK, 1, error);
    if (!bytes) {
        return false;
    }
    file->bytes = bytes;
    uint8_t *start = bytes + file->size;
    byte_writer writer = {start};
    page *held = lm_terrain_page(scope, land, key, error);
    if (!held || !lm_page_pack(scope, land, key, held, &writer, error)) {
        return false;
    }
    const uint32_t size = (uint32_t)(writer.next - start);
    *entry =
        (region_entry){.hash = held->hash, .holes = held->holes, .size = size, .checksum = lm_hash(start, size, 0)};
    file->size += size;
    return true;
}

static bool pack_region(saved_region *saved, file_bytes *file, loam_error *error)
{
    const terrain *land = saved->land;
    const loam_chunk_key area = saved->record.key;
    reader scope = reader_begin(land->world);
    const region_slots *slots = lm_slots_open(&scope, land, key_in_region(area, 0), error);
    bool done = slots != NULL;
    saved->record = (region_record){.key = area, .present = slots ? slots->written : 0};
    file->size = lm_region_header_size(saved->record.present);
    for (int32_t slot = 0; done && slot < REGION_CHUNKS; slot++) {
        if (has_slot(saved->record.present, slot)) {
            region_entry *entry = &saved->header->entries[slot];
            done = append_chunk(&scope, land, key_in_region(area, slot), file, entry, error);
            entry->range = unpack_range(slots->ranges[slot]);
        }
    }
    reader_end(&scope);
    return done;
}

bool lm_region_write(saved_region *saved, const folder *place, loam_error *error)
{
    const loam_allocator *allocator = &saved->land->world->desc.allocator;
    file_bytes file = {0};
    saved->header = lm_allocate(allocator, 1, sizeof *saved->header, error);
    bool done = saved->header && pack_region(saved, &file, error);
    if (done && saved->record.present) {
        lm_region_encode(&saved->record, saved->header, file.bytes);
        // Two regions with the same ground have the same name, but never the same terrain and place.
        const uint64_t writer = lm_placed_hash(saved->record.key, saved->land->id);
        done = lm_folder_write_blob(place, (blob_name){saved->record.name, BLOB_REGION}, file.bytes, file.size, writer,
                                    error);
    }
    lm_release(allocator, file.bytes);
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
