// lm_samples_edit: finds the chunks that a window touches, and runs an edit's kernel on a copy of each.
#include "base/error.h"
#include "base/memory.h"
#include "heightfield/samples.h"
#include "world/edit/chunk_edit.h"

#include <assert.h>

enum {
    /// Edits of few chunks are not worth sharing among threads.
    CHUNKS_WORTH_SHARING = 16,
    CHUNKS_PER_REPORT = 512,
    /// On a torus, a chunk can overlap a window of one period in this many pieces along an axis.
    MOST_PIECES = 3
};

/// A window along one axis, and the chunks that it may touch.
typedef struct span {
    int64_t first;
    int32_t count;
    int32_t period; ///< In cells, on a torus. Otherwise 0.
    int32_t first_chunk, chunk_count, chunks_in_period;
} span;

/// The overlap of a window and one chunk, along one axis.
typedef struct piece {
    int64_t first;  ///< The first sample, counted as the window counts.
    int32_t offset; ///< The same sample's index in the chunk.
    int32_t count;
} piece;

// A chunk's first sample is also the last sample of the chunk before it, so the search starts one sample early.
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
    key_list touched; ///< Where `touched.keys` is set, these are the only chunks to visit.
} edit_work;

static loam_chunk_key key_at(const void *context, int64_t index)
{
    const edit_work *work = context;
    if (work->touched.keys) {
        return work->touched.keys[index];
    }
    return (loam_chunk_key){.x = chunk_at(&work->across, (int32_t)index % work->across.chunk_count),
                            .z = chunk_at(&work->down, (int32_t)index / work->across.chunk_count)};
}

static height_chunk *copy_chunk(const edit_work *work, loam_chunk_key key, uint64_t *hash, loam_error *error)
{
    reader scope = reader_begin(work->land->world);
    const chunk *source = lm_draft_read(&scope, work->edit, work->land, key, error);
    height_chunk *copy = NULL;
    if (source) {
        *hash = source->hash;
        copy = lm_height_chunk_create(&scope.world->desc.allocator, as_heights(source), work->recipe->channels, error);
    }
    reader_end(&scope);
    return copy;
}

// Lists the tiles of a chunk that the kernel might change, and returns how many. Their `ground` is not set yet.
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

static bool edit_chunk(const void *context, chunk_site site, remade_chunk *result, loam_error *error)
{
    const edit_work *work = context;
    edit_tile tiles[MOST_PIECES * MOST_PIECES];
    const int32_t tile_count = find_tiles(work, site, tiles);
    height_chunk *ground = tile_count ? copy_chunk(work, site.key, &result->former_hash, error) : NULL;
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
    result->sealed = lm_height_chunk_seal(site, ground, error);
    return result->sealed != NULL;
}

// Lists the chunks that the edit touches. An edit such as a long road leaves nearly all of its window alone, so the
// window is halved until each part is either untouched or a single chunk.
static bool list_touched(edit_work *work, loam_window chunks, loam_error *error)
{
    assert(chunks.width > 0 && chunks.depth > 0);
    const int64_t x = MAX(chunks.x * CHUNK_CELLS, work->across.first),
                  z = MAX(chunks.z * CHUNK_CELLS, work->down.first);
    const int64_t end_x = MIN((chunks.x + chunks.width) * CHUNK_CELLS + 1, work->across.first + work->across.count);
    const int64_t end_z = MIN((chunks.z + chunks.depth) * CHUNK_CELLS + 1, work->down.first + work->down.count);
    if (!work->recipe->touches(work->recipe->context,
                               (loam_window){x, z, (int32_t)(end_x - x), (int32_t)(end_z - z)})) {
        return true;
    }
    if (chunks.width == 1 && chunks.depth == 1) {
        return lm_key_list_add(&work->touched, (loam_chunk_key){.x = (int32_t)chunks.x, .z = (int32_t)chunks.z}, error);
    }
    const int32_t across = chunks.width > chunks.depth ? chunks.width / 2 : 0, down = across ? 0 : chunks.depth / 2;
    const loam_window first = {chunks.x, chunks.z, across ? across : chunks.width, down ? down : chunks.depth};
    const loam_window second = {chunks.x + across, chunks.z + down, chunks.width - across, chunks.depth - down};
    return list_touched(work, first, error) && list_touched(work, second, error);
}

bool lm_samples_edit(draft *edit, terrain *land, loam_window window, const edit_recipe *recipe, loam_error *error)
{
    const grid *shape = &land->grid;
    if ((int64_t)window.width * window.depth > LOAM_MAX_AREA) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "%d x %d samples are too many for one edit", window.width,
                    window.depth);
    }
    edit_work work = {.edit = edit,
                      .land = land,
                      .across = span_of(shape->domain, shape->cells.x, window.x, window.width),
                      .down = span_of(shape->domain, shape->cells.z, window.z, window.depth),
                      .recipe = recipe,
                      .touched.allocator = &edit->world->desc.allocator};
    const loam_window chunks = {work.across.first_chunk, work.down.first_chunk, work.across.chunk_count,
                                work.down.chunk_count};
    const bool lists_touched_chunks =
        recipe->touches && shape->domain != LOAM_DOMAIN_TORUS && window.width > 0 && window.depth > 0;
    bool done = !lists_touched_chunks || list_touched(&work, chunks, error);
    const int64_t count = lists_touched_chunks ? (int64_t)work.touched.count : (int64_t)chunks.width * chunks.depth;
    const chunk_edit plan = {count, CHUNKS_WORTH_SHARING, CHUNKS_PER_REPORT, key_at, edit_chunk, &work};
    done = done && lm_chunks_edit(edit, land, &plan, error);
    lm_key_list_free(&work.touched);
    return done;
}
