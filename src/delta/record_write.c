// Writing the records of chunk_records.h.
#include "delta/chunk_records.h"

#include <assert.h>

enum {
    /// The most bytes that a record's key, flags and size take.
    LONGEST_HEAD = 4 * LONGEST_VARINT + 1,
    /// Small records are compressed together once there are this many bytes of them.
    FRAME_OF_CHANGES = 256 << 10,
    /// A chunk is sent whole once one in this many of its heights or densities is to be sent.
    PACKED_SHARE = 3
};

// Writes a record's header, and returns where its size goes. The size is not known yet, so `bound` holds its place.
// put_size later overwrites that with a varint of the same length, so that the body need not be moved.
static uint8_t *put_head(byte_writer *writer, loam_chunk_key key, uint32_t flags, size_t bound)
{
    lm_put_varint(writer, zigzag((uint32_t)key.x));
    lm_put_varint(writer, zigzag((uint32_t)key.y));
    lm_put_varint(writer, zigzag((uint32_t)key.z));
    *writer->next++ = (uint8_t)flags;
    uint8_t *size = writer->next;
    lm_put_varint(writer, (uint32_t)bound);
    return size;
}

static void put_size(uint8_t *size, const uint8_t *end)
{
    size_t length = 1;
    while (size[length - 1] & 0x80) {
        length++;
    }
    uint32_t value = (uint32_t)((size_t)(end - size) - length);
    assert((uint64_t)value >> 7 * length == 0);
    for (size_t i = 0; i < length; i++, value >>= 7) {
        size[i] = (uint8_t)((value & 0x7f) | (i + 1 < length ? 0x80 : 0));
    }
}

static uint32_t flags_of(const chunk_source *source)
{
    return (source->after->is_fill ? IS_FILL : 0u) | (source->before ? HAS_BEFORE : 0u);
}

static bool write_packed(frame_writer *frames, frame_type type, reader *scope, const terrain *land,
                         const chunk_source *source, loam_error *error)
{
    const size_t bound = 2 * land->kind->largest_packed;
    byte_writer writer = {lm_frame_begin(frames, LONGEST_HEAD + bound, error)};
    uint8_t *size = writer.next ? put_head(&writer, source->key, flags_of(source) | IS_PACKED, bound) : NULL;
    if (!size || !lm_page_pack(scope, land, source->key, source->after, &writer, error) ||
        (source->before && !lm_page_pack(scope, land, source->key, source->before, &writer, error))) {
        return false;
    }
    put_size(size, writer.next);
    lm_frame_end(frames, type, writer.next);
    return true;
}

bool lm_ground_write(frame_writer *writer, const terrain *land, loam_chunk_key key, page *source, loam_error *error)
{
    reader scope = reader_begin(land->world);
    const bool done = write_packed(writer, FRAME_GROUND, &scope, land, &(chunk_source){key, .after = source}, error);
    reader_end(&scope);
    return done;
}

/// Which samples of one plane a record holds.
typedef struct selection {
    const chunk_source *source;
    int32_t number;
    plane_view before, after;
} selection;

// The index of the first sample from `index` on that the record holds, or the plane's count. Those are the samples that
// differ from the base or, in an update, that lie in any changed part.
static int32_t next_chosen(const selection *chosen, int32_t index)
{
    if (chosen->source->before) {
        return lm_next_difference(&chosen->before, &chosen->after, index);
    }
    const int32_t side = chosen->after.side, shift = chosen->after.info->shift;
    int32_t best = chosen->after.count;
    for (const chunk_part *part = chosen->source->parts; part < chosen->source->parts + chosen->source->part_count;
         part++) {
        const int32_t first[3] = {part->first[0] >> shift, part->first[1], part->first[2] >> shift};
        const int32_t last[3] = {MIN(part->last[0] >> shift, side - 1), part->last[1],
                                 MIN(part->last[2] >> shift, side - 1)};
        int32_t x = index % side, y = index / side / side, z = index / side % side;
        // If the index is past the part's last column, go to the next row, and if past its last row, to the next layer.
        if (x > last[0]) {
            x = 0;
            z++;
        }
        if (z > last[2]) {
            x = z = 0;
            y++;
        }
        const bool is_ahead = y < first[1] || z < first[2];
        z = y < first[1] ? first[2] : MAX(z, first[2]);
        x = is_ahead ? first[0] : MAX(x, first[0]);
        if (part->planes >> chosen->number & 1 && y <= last[1]) {
            best = MIN(best, (MAX(y, first[1]) * side + z) * side + x);
        }
    }
    return best;
}

typedef ARRAY_OF(int32_t) index_array;

// Appends the indices of the chosen samples, up to `limit` of them. Returns their number, or -1 if memory runs out.
static int32_t list_chosen(const loam_allocator *allocator, const selection *chosen, int32_t limit,
                           index_array *indices, loam_error *error)
{
    const size_t first = indices->count;
    for (int32_t i = 0; indices->count - first < (size_t)limit && (i = next_chosen(chosen, i)) < chosen->after.count;
         i++) {
        if (!ARRAY_ADD(allocator, indices, i, error)) {
            return -1;
        }
    }
    return (int32_t)(indices->count - first);
}

// Writes the runs of chosen samples, each as the gap before it and its length, and then two zeros. The values follow,
// with new ones XORed with the old, and split into byte planes: all first bytes, then all second bytes. Both make the
// bytes compress better.
static void put_plane(byte_writer *writer, const selection *chosen, const int32_t *indices, int32_t count)
{
    for (int32_t first = 0, end = 0, position = 0; first < count; first = end) {
        for (end = first + 1; end < count && indices[end] == indices[end - 1] + 1;) {
            end++;
        }
        lm_put_varint(writer, (uint32_t)(indices[first] - position));
        lm_put_varint(writer, (uint32_t)(end - first));
        position = indices[end - 1] + 1;
    }
    put_bytes(writer, (uint8_t[2]){0}, 2);
    const size_t size = chosen->after.info->item_size, list = (size_t)count * size;
    for (size_t i = 0; i < (size_t)count; i++) {
        const uint64_t before = chosen->source->before ? item_at(&chosen->before, indices[i]) : 0;
        const uint64_t difference = item_at(&chosen->after, indices[i]) ^ before;
        for (size_t byte = 0; byte < size; byte++) {
            writer->next[byte * (size_t)count + i] = (uint8_t)(difference >> 8 * byte);
            if (chosen->source->before) {
                writer->next[list + byte * (size_t)count + i] = (uint8_t)(before >> 8 * byte);
            }
        }
    }
    writer->next += chosen->source->before ? 2 * list : list;
}

// Writes the marks that `one` has and `other` lacks, and returns their number. With a NULL writer it only counts.
static int32_t put_marks_only_in(byte_writer *writer, const chunk_planes *one, const chunk_planes *other)
{
    int32_t count = 0;
    for (int32_t i = 0; i < one->mark_count; i++) {
        count += !lm_has_mark(other, one->marks[i]);
    }
    if (writer) {
        lm_put_varint(writer, (uint32_t)count);
    }
    for (int32_t i = 0; writer && i < one->mark_count; i++) {
        if (!lm_has_mark(other, one->marks[i])) {
            put_bytes(writer, &one->marks[i], sizeof one->marks[i]);
        }
    }
    return count;
}

/// A record that lists samples, while it is being put together.
typedef struct sample_record {
    const chunk_source *source;
    chunk_planes before, after; ///< `before` is zero for an update.
    selection planes[MOST_PLANES];
    int32_t counts[MOST_PLANES];
    index_array indices;
    uint32_t mask; ///< The planes that have chosen samples, and MARKS_BIT.
    size_t bound;  ///< The most bytes that the body can take.
} sample_record;

static bool put_samples(frame_writer *frames, const sample_record *record, loam_error *error)
{
    byte_writer writer = {lm_buffer_room(frames->allocator, &frames->changes, LONGEST_HEAD + record->bound, error)};
    if (!writer.next) {
        return false;
    }
    uint8_t *size = put_head(&writer, record->source->key, flags_of(record->source), record->bound);
    *writer.next++ = (uint8_t)record->mask;
    if (record->mask & MARKS_BIT) {
        put_marks_only_in(&writer, &record->after, &record->before);
        put_marks_only_in(&writer, &record->before, &record->after);
    }
    for (int32_t plane = 0, first = 0; plane < MOST_PLANES; first += record->counts[plane++]) {
        if (record->counts[plane] > 0) {
            put_plane(&writer, &record->planes[plane], record->indices.items + first, record->counts[plane]);
        }
    }
    put_size(size, writer.next);
    frames->changes.size = (size_t)(writer.next - frames->changes.bytes);
    return frames->changes.size < FRAME_OF_CHANGES || lm_frame_flush(frames, error);
}

static bool has_changed_marks(const sample_record *record)
{
    bool has_changed = false;
    for (int32_t i = 0; i < record->source->part_count; i++) {
        has_changed = has_changed || record->source->parts[i].planes & MARKS_BIT;
    }
    return !record->source->before ? has_changed
                                   : put_marks_only_in(NULL, &record->after, &record->before) > 0 ||
                                         put_marks_only_in(NULL, &record->before, &record->after) > 0;
}

// The number of heights or densities in an update's largest part. If that is large, the chunk can be sent whole without
// listing its samples first.
static int32_t largest_part(const sample_record *record)
{
    const int32_t ends[3] = {record->after.side - 1, record->after.layers - 1, record->after.side - 1};
    int32_t largest = 0;
    for (const chunk_part *part = record->source->parts; part < record->source->parts + record->source->part_count;
         part++) {
        int32_t samples = part->planes & 1;
        for (int32_t axis = 0; axis < 3; axis++) {
            samples *= MIN(part->last[axis], ends[axis]) - part->first[axis] + 1;
        }
        largest = MAX(largest, samples);
    }
    return largest;
}

// Writes the record as a list of samples, or as the packed chunk if too much of plane 0 is chosen.
static bool write_loaded(frame_writer *frames, reader *scope, const terrain *land, sample_record *record,
                         loam_error *error)
{
    const terrain_kind *kind = land->kind;
    record->mask = has_changed_marks(record) ? MARKS_BIT : 0;
    record->bound =
        1 + 2 * LONGEST_VARINT + sizeof(uint32_t) * (size_t)(record->before.mark_count + record->after.mark_count);
    for (int32_t i = 0; i < kind->plane_count; i++) {
        selection *chosen = &record->planes[i];
        *chosen = (selection){record->source, i, .after = lm_plane_view(kind, &record->after, i)};
        chosen->before = record->source->before ? lm_plane_view(kind, &record->before, i) : chosen->after;
        const int32_t limit = i == 0 ? chosen->after.count / PACKED_SHARE : INT32_MAX;
        const int32_t count = record->counts[i] =
            i == 0 && largest_part(record) >= limit
                ? limit
                : list_chosen(frames->allocator, chosen, limit, &record->indices, error);
        if (count < 0 || count == limit) {
            return count > 0 && write_packed(frames, FRAME_CHANGES, scope, land, record->source, error);
        }
        record->mask |= (uint32_t)(count > 0) << i;
        record->bound += count > 0 ? 2 + (size_t)count * (2 * kind->planes[i].item_size + 2 * LONGEST_VARINT) : 0;
    }
    return put_samples(frames, record, error);
}

bool lm_record_write(frame_writer *writer, const terrain *land, const chunk_source *source, loam_error *error)
{
    const chunk_site site = terrain_site(land, source->key);
    reader scope = reader_begin(land->world);
    sample_record record = {.source = source};
    const chunk *after = page_chunk(&scope, land, source->key, source->after, error);
    const chunk *before = after && source->before ? page_chunk(&scope, land, source->key, source->before, error) : NULL;
    bool done = after && (before || !source->before);
    if (done) {
        record.after = land->kind->planes_of(site, after);
        record.before = before ? land->kind->planes_of(site, before) : (chunk_planes){0};
        done = write_loaded(writer, &scope, land, &record, error);
    }
    reader_end(&scope);
    lm_release(writer->allocator, record.indices.items);
    return done;
}
