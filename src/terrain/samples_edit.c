#include "base/error.h"
#include "base/jobs.h"
#include "base/memory.h"
#include "terrain/samples.h"

enum {
    /// Fewer chunks than this are edited sooner than other threads would wake.
    CHUNKS_WORTH_SHARING = 16,
    CHUNKS_PER_REPORT = 512,
    /// A torus's chunk can meet a window of one period in this many places along an axis.
    MOST_PIECES = 3
};

/// A window along one axis, and the chunks that it may touch.
typedef struct span {
    int64_t first;
    int32_t count;
    int32_t period; ///< Of a torus, else 0.
    int32_t first_chunk, chunk_count, chunks_in_period;
} span;

/// Where a window meets one chunk along an axis.
typedef struct piece {
    int64_t first;
    int32_t offset, count;
} piece;

// A chunk's first sample is also the last of the one before it, so the search starts one sample early.
static span span_of(loam_domain domain, int32_t cells, int64_t first, int32_t count)
{
    span along = {.first = first, .count = count};
    if (domain == LOAM_DOMAIN_TORUS) {
        along.period = cells;
        along.chunks_in_period = (int32_t)last_sample(cells, CHUNK_SHIFT);
        along.first_chunk = (int32_t)(wrap_index(first - 1, cells) >> CHUNK_SHIFT);
        along.chunk_count = MIN(along.chunks_in_period, count / CHUNK_CELLS + 3);
    } else {
        along.first_chunk = (int32_t)((first - 1) >> CHUNK_SHIFT);
        along.chunk_count = (int32_t)((first + count - 1) >> CHUNK_SHIFT) - along.first_chunk + 1;
    }
    return along;
}

static int32_t chunk_at(const span *along, int32_t number)
{
    return along->period ? (along->first_chunk + number) % along->chunks_in_period : along->first_chunk + number;
}

static int32_t find_pieces(const span *along, int32_t chunk_index, int32_t end, piece *pieces)
{
    int64_t start = (int64_t)chunk_index * CHUNK_CELLS;
    if (along->period) {
        start += along->first - wrap_index(along->first, along->period) - along->period;
    }
    int32_t count = 0;
    for (int32_t copy = 0; copy < (along->period ? MOST_PIECES : 1); copy++, start += along->period) {
        const int64_t first = MAX(start, along->first);
        const int64_t last = MIN(start + end, along->first + along->count - 1);
        if (first <= last) {
            pieces[count++] = (piece){first, (int32_t)(first - start), (int32_t)(last - first + 1)};
        }
    }
    return count;
}

typedef struct edit_work {
    const draft *edit;
    const terrain *land;
    span across, down;
    const edit_recipe *recipe;
    int32_t first;  ///< Of the chunks in hand.
    page **results; ///< NULL where a chunk stays as it is.
} edit_work;

static loam_chunk_key key_at(const edit_work *work, int32_t index)
{
    return (loam_chunk_key){.x = chunk_at(&work->across, index % work->across.chunk_count),
                            .z = chunk_at(&work->down, index / work->across.chunk_count)};
}

static height_chunk *copy_chunk(const edit_work *work, loam_chunk_key key, uint64_t *hash, loam_error *error)
{
    reader scope = reader_begin(work->land->world);
    page *held = lm_draft_page(&scope, work->edit, work->land, key, error);
    const chunk *source = held ? page_chunk(&scope, work->land, key, held, error) : NULL;
    height_chunk *copy = NULL;
    if (source) {
        *hash = source->hash;
        copy = lm_height_chunk_create(&scope.world->desc.allocator, as_heights(source), work->recipe->channels, error);
    }
    reader_end(&scope);
    return copy;
}

// The tiles of a chunk that the kernel might change, with no ground yet.
static int32_t find_tiles(const edit_work *work, chunk_site site, edit_tile *tiles)
{
    if (!lm_grid_has_chunk(site.grid, site.key)) {
        return 0;
    }
    piece columns[MOST_PIECES];
    piece rows[MOST_PIECES];
    const loam_extent end = lm_grid_chunk_end(site.grid, site.key);
    const int32_t column_count = find_pieces(&work->across, site.key.x, end.x, columns);
    const int32_t row_count = find_pieces(&work->down, site.key.z, end.z, rows);
    int32_t count = 0;
    for (const piece *z = rows; z < rows + row_count; z++) {
        for (const piece *x = columns; x < columns + column_count; x++) {
            const loam_window window = {x->first, z->first, x->count, z->count};
            if (!work->recipe->touches || work->recipe->touches(work->recipe->context, window)) {
                tiles[count++] = (edit_tile){window, NULL, z->offset * CHUNK_SIDE + x->offset, end};
            }
        }
    }
    return count;
}

static bool edit_chunk(void *job, int32_t number, loam_error *error)
{
    const edit_work *work = job;
    const int32_t index = work->first + number;
    const terrain *land = work->land;
    const chunk_site site = terrain_site(land, key_at(work, index));
    edit_tile tiles[MOST_PIECES * MOST_PIECES];
    const int32_t tile_count = find_tiles(work, site, tiles);
    uint64_t former_hash = 0;
    height_chunk *ground = tile_count ? copy_chunk(work, site.key, &former_hash, error) : NULL;
    if (!ground) {
        return tile_count == 0;
    }
    for (int32_t i = 0; i < tile_count; i++) {
        tiles[i].ground = ground;
        if (!work->recipe->kernel(work->recipe->context, &tiles[i], error)) {
            lm_release(site.allocator, ground);
            return false;
        }
    }
    chunk *sealed = lm_height_chunk_seal(site, ground, error);
    if (sealed && sealed->hash == former_hash) {
        lm_release(site.allocator, sealed);
        return true;
    }
    work->results[index] = lm_page_create(land->world, land->kind, sealed, false, error);
    if (land->world->pager.resident_bytes > land->world->desc.memory_budget) {
        lm_world_tidy(land->world);
    }
    return work->results[index] != NULL;
}

bool lm_samples_edit(draft *edit, terrain *land, loam_window window, const edit_recipe *recipe, loam_error *error)
{
    const loam_world_desc *host = &edit->world->desc;
    const grid *shape = &land->grid;
    if ((int64_t)window.width * window.depth > LOAM_MAX_AREA) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "%d x %d samples are too many for one edit", window.width,
                    window.depth);
    }
    edit_work work = {.edit = edit,
                      .land = land,
                      .across = span_of(shape->domain, shape->cells.x, window.x, window.width),
                      .down = span_of(shape->domain, shape->cells.z, window.z, window.depth),
                      .recipe = recipe};
    const int32_t count = work.across.chunk_count * work.down.chunk_count;
    work.results = lm_allocate_zeroed(&host->allocator, (size_t)count, sizeof(page *), error);
    if (!work.results) {
        return false;
    }
    const loam_job_hooks jobs = count < CHUNKS_WORTH_SHARING ? (loam_job_hooks){0} : host->jobs;
    bool done = true;
    for (; done && work.first < count; work.first += CHUNKS_PER_REPORT) {
        const int32_t batch = MIN(CHUNKS_PER_REPORT, count - work.first);
        done = lm_parallel_for(&jobs, batch, edit_chunk, &work, error) &&
               (count <= CHUNKS_PER_REPORT ||
                lm_progress(&host->progress, "editing", (double)(work.first + batch) / count, error));
    }
    for (int32_t i = 0; i < count; i++) {
        done = done && (!work.results[i] || lm_draft_put(edit, land, key_at(&work, i), work.results[i], error));
        lm_page_release(edit->world, work.results[i]);
    }
    lm_release(&host->allocator, work.results);
    return done;
}
