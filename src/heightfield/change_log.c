// A heightfield's log of recent changes (declared in world/edit/change_log.h). It records which samples of each chunk
// the last few commits changed, so that a renderer can update part of a tile after a small edit.
#include "world/edit/change_log.h"

#include "heightfield/height_chunk.h"
#include "world/edit/draft.h"

#include <assert.h>

static const sample_span NO_SAMPLES = {{CHUNK_SIDE, CHUNK_SIDE}, {-1, -1}};
static const sample_span ALL_SAMPLES = {{0, 0}, {CHUNK_CELLS, CHUNK_CELLS}};

static sample_span span_union(sample_span a, sample_span b)
{
    return (sample_span){{MIN(a.first.x, b.first.x), MIN(a.first.z, b.first.z)},
                         {MAX(a.last.x, b.last.x), MAX(a.last.z, b.last.z)}};
}

// Two changes count as covering the whole chunk. One is the first write to a generated chunk: coarse fill leaves out
// detail, so that write changes all the coarse samples above the chunk. The other is a change to flow or sediment,
// which are blended between their samples.
static logged_change describe_change(const chunk_change *change)
{
    const chunk_part part = change->part;
    if (change->before->is_fill != change->after->is_fill ||
        part.planes & (CHANNEL_BIT(LOAM_CHANNEL_FLOW) | CHANNEL_BIT(LOAM_CHANNEL_SEDIMENT))) {
        return (logged_change){.span = ALL_SAMPLES, .is_broad = true};
    }
    const sample_span span = {{part.first[0], part.first[2]}, {part.last[0], part.last[2]}};
    return (logged_change){.span = part.planes ? span : NO_SAMPLES};
}

void lm_change_log_add(terrain *land, const key_map *chunks, uint64_t revision)
{
    change_log *log = &land->recent;
    system_mutex *mutex = &land->world->pager.mutex;
    // A large commit would push most other entries out, so it only records that the log is incomplete before it.
    if (chunks->count > LOGGED_CHANGES / 2) {
        lm_mutex_lock(mutex);
        log->whole_after = revision;
        lm_mutex_unlock(mutex);
        return;
    }
    const chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, chunks) {
        assert(change->key.level == 0);
        logged_change entry = describe_change(change);
        entry.revision = revision;
        entry.chunk = (loam_extent){change->key.x, change->key.z};
        lm_mutex_lock(mutex);
        logged_change *oldest = &log->changes[log->count++ % LOGGED_CHANGES];
        log->whole_after = MAX(log->whole_after, oldest->revision);
        *oldest = entry;
        lm_mutex_unlock(mutex);
    }
}

// The samples of the chunk `key`, at any level, that a change at level 0 reaches. The ends round outwards, because a
// level's last sample stands for a full-detail sample that lies before it.
static sample_span span_at_level(const logged_change *change, loam_chunk_key key)
{
    const int32_t level = key.level, step = 1 << level;
    if (change->chunk.x >> level != key.x || change->chunk.z >> level != key.z || change->span.last.x < 0) {
        return NO_SAMPLES;
    }
    const loam_extent start = {(change->chunk.x & (step - 1)) * CHUNK_CELLS,
                               (change->chunk.z & (step - 1)) * CHUNK_CELLS};
    if (change->is_broad && level > 0) {
        // The whole quarter that holds the change, and the samples that are blended from its edge.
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
        span = span_union(span, span_at_level(change, key));
    }
    lm_mutex_unlock(&land->world->pager.mutex);
    return span;
}
