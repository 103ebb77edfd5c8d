#include "delta/segments.h"

#include "base/error.h"
#include "base/text/json.h"
#include "delta/area.h"
#include "store/folder_write.h"

enum {
    SEGMENT_FILE_SIZE = 8 << 20
};

void lm_note_clients(loam_world *world)
{
    if (!world->baseline.is_told_of_clients) {
        world->baseline.has_clients = true;
    }
}

bool lm_segment_save(const delta_plan *plan, const folder *target, name_array *names, loam_error *error)
{
    frame_writer writer = {.allocator = &plan->world->desc.allocator};
    bool done = true;
    for (size_t i = 0; done && i < plan->frames.count; i++) {
        const bool is_last = i + 1 == plan->frames.count;
        done = lm_plan_write(plan, i, &writer, error) && (!is_last || lm_frame_flush(&writer, error));
        if (done && (is_last || writer.output.size >= SEGMENT_FILE_SIZE)) {
            const blob_name name = {lm_hash(writer.output.bytes, writer.output.size, 0), BLOB_SEGMENT};
            done = lm_folder_write_blob(target, name, writer.output.bytes, writer.output.size, name.hash, error) &&
                   ARRAY_ADD(writer.allocator, names, name.hash, error);
            writer.output.size = 0;
        }
    }
    lm_frame_writer_free(&writer);
    return done;
}

bool lm_segment_read(loam_world *world, uint64_t name, byte_buffer *bytes, loam_error *error)
{
    const reader scope = reader_begin(world);
    const folder *home = lm_world_folder(world);
    const folder_path path = lm_blob_path(home, (blob_name){name, BLOB_SEGMENT});
    uint64_t size = 0;
    const bool fits =
        lm_folder_measure(home, path.text, &size, error) &&
        (size <= 2 * (uint64_t)LARGEST_WHOLE_FILE || FAIL(error, LOAM_ERROR_DAMAGED, "%s is far too large", path.text));
    uint8_t *room = fits ? lm_buffer_room(&world->desc.allocator, bytes, (size_t)size, error) : NULL;
    const bool done = room && lm_folder_read(home, path.text, 0, room, (size_t)size, error) &&
                      (lm_hash(room, (size_t)size, 0) == name ||
                       FAIL(error, LOAM_ERROR_DAMAGED, "%s is damaged: it fails its checksum", path.text));
    reader_end(&scope);
    bytes->size += done ? (size_t)size : 0;
    return done;
}

typedef struct area_filter {
    loam_world *world;
    const loam_rect *area;
    frame_writer *writer;
    loam_terrain land; ///< The terrain that the following frames belong to.
    byte_buffer room;
} area_filter;

// Copies the records that lie in the area. If their terrain has since been removed, their position is unknown and all
// are kept.
static bool filter_changes(area_filter *work, const frame *source, loam_error *error)
{
    frame_writer *writer = work->writer;
    const reader scope = reader_begin(work->world);
    const terrain *land = lm_world_find(work->world, work->land, NULL);
    byte_reader records;
    bool done = lm_frame_open(writer->allocator, source, &work->room, &records, error);
    while (done && bytes_left(&records) > 0) {
        const uint8_t *start = records.next;
        sent_chunk record;
        done = lm_record_next(&records, &record, error) &&
               ((land && !lm_chunk_in_area(land, record.key, work->area)) ||
                lm_buffer_append(writer->allocator, &writer->changes, start, (size_t)(records.next - start), error));
    }
    reader_end(&scope);
    return done && lm_frame_flush(writer, error);
}

static bool filter_frame(area_filter *work, byte_reader *frames, loam_error *error)
{
    const uint8_t *start = frames->next;
    frame next;
    if (!lm_frame_next(frames, &next, error)) {
        return false;
    }
    if (next.type == FRAME_CHANGES) {
        return filter_changes(work, &next, error);
    }
    if (next.type == FRAME_TERRAIN) {
        cJSON *entry = lm_frame_parse(work->writer->allocator, &next, error);
        if (!entry) {
            return false;
        }
        work->land.id = json_id(json_member(entry, json_member(entry, "caves") ? "caves" : "id"), LAST_TERRAIN_ID);
        cJSON_Delete(entry);
    }
    return lm_buffer_append(work->writer->allocator, &work->writer->output, start, (size_t)(frames->next - start),
                            error);
}

bool lm_segments_write(loam_world *world, const name_array *names, const loam_rect *area, frame_writer *writer,
                       loam_error *error)
{
    area_filter work = {.world = world, .area = area, .writer = writer};
    byte_buffer file = {0};
    bool done = true;
    for (size_t i = 0; done && i < names->count; i++) {
        file.size = 0;
        done = lm_segment_read(world, names->items[i], area ? &file : &writer->output, error);
        for (byte_reader frames = {file.bytes, file.size ? file.bytes + file.size : file.bytes};
             done && bytes_left(&frames) > 0;) {
            done = filter_frame(&work, &frames, error);
        }
    }
    lm_release(writer->allocator, file.bytes);
    lm_release(writer->allocator, work.room.bytes);
    return done;
}
