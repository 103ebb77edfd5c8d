// Merging a delta's chunk records into the current terrain.
#include "delta/apply/delta_load.h"

static draft *draft_of(delta_load *work)
{
    return work->own_caves ? &work->side : &work->edit;
}

// Adds a chunk to the draft. A record that is measured from the base replaces this world's own edits to the chunk, so
// the chunk first goes back to the base.
static chunk_change *start_change(delta_load *work, loam_chunk_key key, bool is_from_base, loam_error *error)
{
    const terrain_change *drafted = lm_draft_find(draft_of(work), work->land);
    const bool is_first = !drafted || !key_map_find(drafted->chunks, key);
    const chunk_record *record = is_first && is_from_base ? key_map_find(work->land->baseline.chunks, key) : NULL;
    chunk_change *change = lm_draft_chunk(draft_of(work), work->land, key, error);
    if (change && record && record->confirmed) {
        lm_page_assign(work->edit.world, &change->after, record->base);
    }
    return change;
}

static bool report_conflicts(delta_load *work, loam_chunk_key key, const merge_conflicts *found, loam_error *error)
{
    const terrain *land = work->land;
    const loam_vec2 corner = chunk_rect(&land->grid, key).min, cell = land->grid.cell;
    bool done = true;
    for (int32_t i = 0; done && !work->own_caves && i < land->kind->plane_count; i++) {
        const chunk_part part = found->parts[i];
        const loam_rect local = {{corner.x + part.first[0] * cell.x, corner.z + part.first[2] * cell.z},
                                 {corner.x + part.last[0] * cell.x, corner.z + part.last[2] * cell.z}};
        const plane_info *plane = &land->kind->planes[i];
        const loam_conflict conflict = {.outcome =
                                            plane->rule == MERGE_HEIGHTS ? LOAM_CONFLICT_ADDED : LOAM_CONFLICT_REPLACED,
                                        .samples = found->counts[i]};
        done = conflict.samples == 0 || lm_report_conflict(work, land, conflict, plane->name, &local, error);
    }
    return done;
}

// Puts a merged chunk in the draft, and takes ownership of it. Whether a chunk is written or fill affects its terrain's
// hash. So if the sender's chunk is fill and the result matches the fill, it becomes fill here too.
static bool put_result(delta_load *work, loam_chunk_key key, chunk *made, bool is_fill, loam_error *error)
{
    terrain *land = work->land;
    const chunk_site site = terrain_site(land, key);
    if (made && is_fill && land->fill) {
        chunk *unwritten = land->fill->make(land->fill, site, error);
        is_fill = !unwritten || lm_chunks_match(land->kind, site, made, unwritten);
        lm_release(site.allocator, is_fill ? made : unwritten);
        made = is_fill ? unwritten : made;
    }
    return lm_draft_put_chunk(draft_of(work), land, key, made, is_fill && land->fill, error);
}

/// The inputs of one merge: this world's chunk, and the sender's former and new chunks.
typedef struct versions {
    const chunk *current;
    chunk *from, *to;
} versions;

static bool merge_into(delta_load *work, loam_chunk_key key, const versions *chunks, bool is_fill, loam_error *error)
{
    const terrain *land = work->land;
    merge_conflicts found;
    const chunk_merge merge = {chunks->current,
                               chunks->from ? chunks->from : chunks->current,
                               chunks->to,
                               NULL,
                               chunks->from ? work->policy : MERGE_OVERWRITE,
                               &found};
    return put_result(work, key, lm_chunk_merge(land->kind, terrain_site(land, key), &merge, error), is_fill, error) &&
           report_conflicts(work, key, &found, error);
}

// Copies `current`, and writes into it the samples in which `sent` differs from `other`. Those two lie at `sent_key`
// and the copy at `site`, which may be the next chunk along x or z. Then only the shared edge is written.
static chunk *moved_changes(const delta_load *work, chunk_site site, loam_chunk_key sent_key, const chunk *current,
                            const chunk *sent, const chunk *other, loam_error *error)
{
    const terrain_kind *kind = work->land->kind;
    const chunk_site sent_site = {site.allocator, &work->sent_grid, sent_key};
    const chunk_planes one = kind->planes_of(sent_site, sent), two = kind->planes_of(sent_site, other);
    const loam_extent step = {site.key.x - sent_key.x, site.key.z - sent_key.z};
    chunk *moved = kind->copy(site, current, (1u << kind->plane_count) - 1, one.marks,
                              step.x + step.z ? 0 : one.mark_count, error);
    for (int32_t number = 0; moved && number < kind->plane_count; number++) {
        const chunk_planes result = kind->planes_of(site, moved);
        const plane_view from = lm_plane_view(kind, &one, number), to = lm_plane_view(kind, &result, number),
                         against = lm_plane_view(kind, &two, number);
        for (int32_t i = 0; (i = lm_next_difference(&from, &against, i)) < from.count; i++) {
            const int32_t x = i % from.side - step.x * (from.side - 1), z = i / from.side - step.z * (from.side - 1);
            if (x >= 0 && z >= 0) {
                set_item(&to, z * to.side + x, item_at(&from, i));
            }
        }
    }
    return moved;
}

// Merges a record into a terrain that a patch has resized. Samples keep their indices, but the sender's last row or
// column may now also be the first of a neighbouring chunk, which must get the same change.
static bool merge_resized(delta_load *work, reader *scope, loam_chunk_key sent_key, const versions *sent,
                          loam_error *error)
{
    terrain *land = work->land;
    bool done = true;
    for (int32_t i = 0; done && i < 4; i++) {
        const loam_chunk_key key = {sent_key.x + (i & 1), 0, sent_key.z + (i >> 1), 0};
        const bool is_beyond_x = !(i & 1) || !lm_grid_has_chunk(&work->sent_grid, (loam_chunk_key){.x = key.x});
        const bool is_beyond_z = !(i & 2) || !lm_grid_has_chunk(&work->sent_grid, (loam_chunk_key){.z = key.z});
        if (!is_beyond_x || !is_beyond_z || !terrain_has_chunk(land, key)) {
            continue;
        }
        const chunk_site site = terrain_site(land, key);
        versions moved = {.current = lm_draft_read(scope, &work->edit, land, key, error)};
        moved.from =
            moved.current ? moved_changes(work, site, sent_key, moved.current, sent->from, sent->to, error) : NULL;
        moved.to = moved.from ? moved_changes(work, site, sent_key, moved.current, sent->to, sent->from, error) : NULL;
        done = moved.to && merge_into(work, key, &moved, false, error);
        lm_release(site.allocator, moved.from);
        lm_release(site.allocator, moved.to);
    }
    return done;
}

static bool is_resized(const delta_load *work)
{
    return work->sent_grid.cells.x != work->land->grid.cells.x || work->sent_grid.cells.z != work->land->grid.cells.z;
}

static bool load_into(delta_load *work, const sent_chunk *record, page *current, loam_error *error)
{
    const terrain *land = work->land;
    const terrain_kind *kind = land->kind;
    const chunk_site site = {&land->world->desc.allocator, &work->sent_grid, record->key};
    reader scope = reader_begin(land->world);
    versions chunks = {.current = page_chunk(&scope, land, record->key, current, error)};
    bool done = chunks.current && lm_record_decode(kind, site, record, chunks.current, &chunks.from, &chunks.to, error);
    if (done && chunks.from && is_resized(work)) {
        done = merge_resized(work, &scope, record->key, &chunks, error);
    } else if (done && record->is_packed && (!chunks.from || chunks.from->hash == current->hash) &&
               !kind->planes_of(site, chunks.current).has_derived_data &&
               !kind->planes_of(site, chunks.to).has_derived_data) {
        // The record is a whole chunk and there is nothing to merge with, so it is taken as it is.
        done = put_result(work, record->key, chunks.to, record->is_fill, error);
        chunks.to = NULL;
    } else if (done) {
        done = merge_into(work, record->key, &chunks, record->is_fill, error);
    }
    reader_end(&scope);
    lm_release(site.allocator, chunks.from);
    lm_release(site.allocator, chunks.to);
    return done;
}

static bool load_record(delta_load *work, const sent_chunk *record, loam_error *error)
{
    const terrain *land = work->land;
    if (!land->kind->has_chunk(&work->sent_grid, record->key) ||
        (!record->has_before && (!work->is_update || is_resized(work)))) {
        return lm_delta_damaged(error, "a chunk does not fit the terrain");
    }
    if (!terrain_has_chunk(land, record->key)) {
        const loam_rect local = chunk_rect(&land->grid, record->key);
        const loam_conflict lost = {.outcome = LOAM_CONFLICT_DROPPED, .samples = CHUNK_SAMPLES};
        return lm_report_conflict(work, land, lost, "terrain", &local, error);
    }
    const chunk_change *change = start_change(work, record->key, record->has_before, error);
    return change && load_into(work, record, change->after, error);
}

bool lm_load_records(delta_load *work, byte_reader records, loam_error *error)
{
    bool done = true;
    while (done && work->land && bytes_left(&records) > 0) {
        sent_chunk record;
        done = lm_record_next(&records, &record, error) && load_record(work, &record, error);
        lm_world_reclaim_and_wait(work->edit.world);
    }
    return done;
}
