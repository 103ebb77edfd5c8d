#include "terrain/stumps.h"

static const sample_span NO_SAMPLES = {{CHUNK_SIDE, CHUNK_SIDE}, {-1, -1}};
static const sample_span ALL_SAMPLES = {{0, 0}, {CHUNK_CELLS, CHUNK_CELLS}};

static sample_span joined(sample_span a, sample_span b)
{
    return (sample_span){{MIN(a.first.x, b.first.x), MIN(a.first.z, b.first.z)},
                         {MAX(a.last.x, b.last.x), MAX(a.last.z, b.last.z)}};
}

static sample_span differing_samples(const char *before, const char *after, loam_channel channel)
{
    const size_t item = lm_channels[channel].item_size, pitch = CHUNK_SIDE * item;
    loam_layer_mix blank[CHUNK_SIDE];
    lm_fill_blank(channel, blank, CHUNK_SIDE);
    sample_span span = NO_SAMPLES;
    for (int32_t z = 0; z < CHUNK_SIDE; z++) {
        const char *one = before ? before + (size_t)z * pitch : (const char *)blank;
        const char *other = after ? after + (size_t)z * pitch : (const char *)blank;
        if (memcmp(one, other, pitch) == 0) {
            continue;
        }
        size_t first = 0, last = pitch - 1;
        while (one[first] == other[first]) {
            first++;
        }
        while (one[last] == other[last]) {
            last--;
        }
        span = joined(span, (sample_span){{(int32_t)(first / item), z}, {(int32_t)(last / item), z}});
    }
    return span;
}

static sample_span stumps_only_in(const height_chunk *one, const height_chunk *other)
{
    sample_span span = NO_SAMPLES;
    const uint32_t *theirs = other->stumps, *end = theirs + other->stump_count;
    for (const uint32_t *mark = one->stumps; mark < one->stumps + one->stump_count; mark++) {
        while (theirs < end && *theirs < *mark) {
            theirs++;
        }
        if (theirs == end || *theirs != *mark) {
            const loam_extent at = {sample_near_mark(*mark) % CHUNK_SIDE, sample_near_mark(*mark) / CHUNK_SIDE};
            span = joined(span, (sample_span){at, at});
        }
    }
    return span;
}

// Coarse fill leaves detail out, so the first write to a chunk changes all the coarse samples over it.
static logged_change compare_pages(page *before, page *after)
{
    const logged_change everything = {.span = ALL_SAMPLES, .is_broad = true};
    const height_chunk *one = before ? as_heights(before->chunk) : NULL;
    const height_chunk *other = after ? as_heights(after->chunk) : NULL;
    if (!one || !other || before->is_fill != after->is_fill) {
        return everything;
    }
    sample_span span = joined(stumps_only_in(one, other), stumps_only_in(other, one));
    for (loam_channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        const char *from = one->planes[channel], *to = other->planes[channel];
        if (from == to) {
            continue;
        }
        if (lm_channels[channel].shift == 0) {
            span = joined(span, differing_samples(from, to, channel));
        } else if (!from || !to || memcmp(from, to, channel_size(channel)) != 0) {
            return everything;
        }
    }
    return (logged_change){.span = span};
}

void lm_change_log_add(terrain *land, const key_map *chunks, uint64_t revision)
{
    change_log *log = &land->recent;
    system_mutex *mutex = &land->world->pager.mutex;
    if (!chunks) {
        return;
    }
    if (land->kind != &lm_heightfield_kind || chunks->count > LOGGED_CHANGES / 2) {
        lm_mutex_lock(mutex);
        log->whole_after = revision;
        lm_mutex_unlock(mutex);
        return;
    }
    const reader scope = reader_begin(land->world);
    const chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, chunks) {
        logged_change noted = compare_pages(ready_page(land, change->key), change->after);
        noted.revision = revision;
        noted.chunk = (loam_extent){change->key.x, change->key.z};
        lm_mutex_lock(mutex);
        logged_change *oldest = &log->changes[log->count++ % LOGGED_CHANGES];
        log->whole_after = MAX(log->whole_after, oldest->revision);
        *oldest = noted;
        lm_mutex_unlock(mutex);
    }
    reader_end(&scope);
}

// Ends round outwards, since a level's last sample stands for one that lies before it.
static sample_span span_at_level(const logged_change *change, loam_chunk_key key)
{
    const int32_t level = key.level, step = 1 << level;
    if (change->chunk.x >> level != key.x || change->chunk.z >> level != key.z || change->span.last.x < 0) {
        return NO_SAMPLES;
    }
    const loam_extent start = {(change->chunk.x & (step - 1)) * CHUNK_CELLS,
                               (change->chunk.z & (step - 1)) * CHUNK_CELLS};
    if (change->is_broad && level > 0) {
        // The whole child, and the samples that are blended from its edge.
        const int32_t half = CHUNK_CELLS / 2, blend = (1 << COARSE_SHIFT) - 1;
        const loam_extent child = {start.x >> level & half, start.z >> level & half};
        return (sample_span){{child.x - blend, child.z - blend}, {child.x + half + blend, child.z + half + blend}};
    }
    const sample_span span = change->span;
    return (sample_span){{(start.x + span.first.x) >> level, (start.z + span.first.z) >> level},
                         {(start.x + span.last.x + step - 1) >> level, (start.z + span.last.z + step - 1) >> level}};
}

sample_span lm_changed_span(const terrain *land, loam_chunk_key key, uint64_t since)
{
    // A region that is not open has not been edited.
    const region_slots *slots = open_slots_of(land, key);
    if (!slots || slots->revisions[slot_of(key)] <= since) {
        return NO_SAMPLES;
    }
    const change_log *log = &land->recent;
    lm_mutex_lock(&land->world->pager.mutex);
    const bool is_logged = since >= log->whole_after && log->count > 0;
    sample_span span = is_logged ? NO_SAMPLES : ALL_SAMPLES;
    for (uint64_t age = 1; is_logged && age <= MIN(log->count, LOGGED_CHANGES); age++) {
        const logged_change *change = &log->changes[(log->count - age) % LOGGED_CHANGES];
        if (change->revision <= since) {
            break;
        }
        span = joined(span, span_at_level(change, key));
    }
    lm_mutex_unlock(&land->world->pager.mutex);
    return span;
}
