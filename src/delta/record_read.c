// Reading the records of chunk_records.h.
#include "delta/chunk_records.h"

bool lm_record_next(byte_reader *records, sent_chunk *next, loam_error *error)
{
    uint32_t at[3] = {0}, size = 0;
    uint8_t flags = 0;
    if (!lm_take_varint(records, &at[0]) || !lm_take_varint(records, &at[1]) || !lm_take_varint(records, &at[2]) ||
        !take_bytes(records, &flags, 1) || !lm_take_varint(records, &size) || size > bytes_left(records)) {
        lm_delta_damaged(error, "a chunk is cut short");
        return false;
    }
    const loam_chunk_key key = {(int32_t)unzigzag(at[0]), (int32_t)unzigzag(at[1]), (int32_t)unzigzag(at[2]), 0};
    *next = (sent_chunk){
        key, flags & IS_FILL, flags & IS_PACKED, flags & HAS_BEFORE, {records->next, records->next + size}};
    records->next += size;
    return true;
}

static bool take_marks(const terrain_kind *kind, byte_reader *body, uint32_t *marks, int32_t *count)
{
    uint32_t total = 0;
    bool is_sound = lm_take_varint(body, &total) && total <= (uint32_t)kind->most_marks &&
                    take_bytes(body, marks, total * sizeof *marks);
    for (uint32_t i = 1; is_sound && i < total; i++) {
        is_sound = marks[i - 1] < marks[i];
    }
    *count = is_sound ? (int32_t)total : 0;
    return is_sound;
}

// Moves past a plane's runs. Returns the number of samples in them, or -1 if they are malformed.
static int32_t count_runs(byte_reader *body, int32_t samples)
{
    uint32_t gap = 0, length = 0;
    int64_t position = 0, count = 0;
    while (lm_take_varint(body, &gap) && lm_take_varint(body, &length) &&
           (position += (int64_t)gap + length) <= samples) {
        if (length == 0) {
            return (int32_t)count;
        }
        count += length;
    }
    return -1;
}

// The reverse of put_plane in record_write.c. `from` is NULL for an update.
static bool take_plane(byte_reader *body, const plane_view *from, const plane_view *to)
{
    byte_reader runs = *body;
    const int32_t count = count_runs(body, to->count);
    const size_t size = to->info->item_size, list = (size_t)count * size;
    if (count < 0 || bytes_left(body) < (from ? 2 * list : list)) {
        return false;
    }
    uint32_t gap = 0, length = 0;
    for (size_t taken = 0, index = 0;
         taken < (size_t)count && lm_take_varint(&runs, &gap) && lm_take_varint(&runs, &length);) {
        for (index += gap; length > 0; length--, index++, taken++) {
            uint64_t difference = 0, before = 0;
            for (size_t byte = 0; byte < size; byte++) {
                difference |= (uint64_t)body->next[byte * (size_t)count + taken] << 8 * byte;
                before |= from ? (uint64_t)body->next[list + byte * (size_t)count + taken] << 8 * byte : 0;
            }
            set_item(to, (int32_t)index, before ^ difference);
            if (from) {
                set_item(from, (int32_t)index, before);
            }
        }
    }
    body->next += from ? 2 * list : list;
    return true;
}

// Makes `count` unsealed copies of `current`, for the new and the former version, and gives them the record's marks.
static bool start_chunks(const terrain_kind *kind, chunk_site site, byte_reader *body, uint32_t mask,
                         const chunk *current, chunk *chunks[2], int32_t count, loam_error *error)
{
    const chunk_planes own = kind->planes_of(site, current);
    uint32_t *sent =
        mask & MARKS_BIT ? lm_allocate(site.allocator, (size_t)kind->most_marks, sizeof *sent, error) : NULL;
    bool done = sent || !(mask & MARKS_BIT);
    for (int32_t i = 0; done && i < 2; i++) {
        int32_t mark_count = own.mark_count;
        done = !sent || take_marks(kind, body, sent, &mark_count) || lm_delta_damaged(error, "a chunk does not decode");
        if (done && i < count) {
            chunks[i] =
                kind->copy(site, current, mask & ~(uint32_t)MARKS_BIT, sent ? sent : own.marks, mark_count, error);
            done = chunks[i] != NULL;
        }
    }
    lm_release(site.allocator, sent);
    return done;
}

static bool decode_samples(const terrain_kind *kind, chunk_site site, const sent_chunk *record, const chunk *current,
                           chunk *chunks[2], loam_error *error)
{
    byte_reader body = record->body;
    uint8_t mask = 0;
    if (!take_bytes(&body, &mask, 1) || (mask & ~MARKS_BIT) >> kind->plane_count) {
        return lm_delta_damaged(error, "a chunk has channels that this Loam does not know");
    }
    if (!start_chunks(kind, site, &body, mask, current, chunks, 1 + record->has_before, error)) {
        return false;
    }
    const chunk_planes to = kind->planes_of(site, chunks[0]), from = kind->planes_of(site, chunks[record->has_before]);
    for (int32_t i = 0; i < kind->plane_count; i++) {
        const plane_view after = lm_plane_view(kind, &to, i), before = lm_plane_view(kind, &from, i);
        if (mask >> i & 1 && !take_plane(&body, record->has_before ? &before : NULL, &after)) {
            return lm_delta_damaged(error, "a chunk does not decode");
        }
    }
    return true;
}

bool lm_record_decode(const terrain_kind *kind, chunk_site site, const sent_chunk *record, const chunk *current,
                      chunk **from, chunk **to, loam_error *error)
{
    chunk *chunks[2] = {NULL};
    byte_reader body = record->body;
    bool done = record->is_packed || decode_samples(kind, site, record, current, chunks, error);
    for (int32_t i = 0; done && record->is_packed && i <= record->has_before; i++) {
        chunks[i] = kind->unpack(site, &body, error);
        done = chunks[i] != NULL;
    }
    *to = chunks[0];
    *from = chunks[1];
    return done;
}
