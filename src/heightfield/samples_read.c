// Reading windows of samples, and asking whether they are in memory or have changed. Each axis of a window is cut into
// runs that lie in one chunk, and each pair of runs is a block to copy.
#include "base/error.h"
#include "base/maths/window.h"
#include "heightfield/samples.h"

#include <assert.h>

/// Samples along one axis that come from one chunk.
typedef struct run {
    int32_t chunk, offset, count;
    int32_t step; ///< 1, or 0 for a run outside bounded land, which repeats the sample on the edge.
} run;

// The run that starts at sample `index` of a level, with at most `wanted` samples.
static run next_run(const terrain *land, int32_t cells, int32_t level, int64_t index, int32_t wanted)
{
    assert(wanted > 0 && level >= 0 && level < land->levels);
    int64_t last = INT64_MAX;
    if (land->grid.domain != LOAM_DOMAIN_ENDLESS) {
        last = last_sample(cells, level);
        index = land->grid.domain == LOAM_DOMAIN_TORUS ? wrap_index(index, last) : index;
        if (index < 0) {
            return (run){.count = (int32_t)MIN(wanted, -index)};
        }
        if (index >= last) {
            const int64_t final = (last - 1) >> CHUNK_SHIFT;
            return (run){(int32_t) final, (int32_t)(last - final * CHUNK_CELLS), wanted, 0};
        }
    }
    const int32_t offset = (int32_t)(index & (CHUNK_CELLS - 1));
    // Coarse fill is approximate, so an edited coarse chunk may differ from its neighbour along their shared edge. In
    // that case the edge is read from the chunk that starts with it.
    const int32_t width = level == 0 || !land->fill ? CHUNK_SIDE : CHUNK_CELLS;
    const int64_t left = last == INT64_MAX ? wanted : last - index + (land->grid.domain == LOAM_DOMAIN_BOUNDED);
    return (run){(int32_t)(index >> CHUNK_SHIFT), offset, (int32_t)MIN(MIN(wanted, width - offset), left), 1};
}

// Interpolates one row bilinearly from a channel that keeps only every fourth sample.
static void blend_coarse_row(const uint8_t *plane, run across, int32_t z, uint8_t *row)
{
    const int32_t span = 1 << COARSE_SHIFT;
    const int32_t side = (CHUNK_CELLS >> COARSE_SHIFT) + 1;
    const int32_t v = z % span;
    const uint8_t *above = plane + z / span * side;
    const uint8_t *below = v ? above + side : above;
    for (int32_t i = 0; i < across.count;) {
        const int32_t x = across.offset + i * across.step, left = x >> COARSE_SHIFT, right = MIN(left + 1, side - 1);
        const int32_t west = above[left] * (span - v) + below[left] * v;
        const int32_t east = above[right] * (span - v) + below[right] * v;
        for (int32_t u = x & (span - 1); u < span && i < across.count; u += across.step) {
            row[i++] = (uint8_t)((west * span + (east - west) * u + span * span / 2) >> 2 * COARSE_SHIFT);
        }
    }
}

static void copy_block(const height_chunk *ground, loam_channel channel, run across, run down, char *to, size_t pitch)
{
    assert(across.offset >= 0 && across.offset + (across.count - 1) * across.step < CHUNK_SIDE);
    assert(down.offset >= 0 && down.offset + (down.count - 1) * down.step < CHUNK_SIDE);
    const size_t item = lm_channels[channel].item_size;
    const char *plane = ground->planes[channel];
    for (int32_t j = 0; j < down.count; j++, to += pitch) {
        const int32_t z = down.offset + j * down.step;
        const size_t first = (size_t)(z * CHUNK_SIDE + across.offset) * item;
        if (!plane) {
            lm_fill_blank(channel, to, (size_t)across.count);
        } else if (lm_channels[channel].shift) {
            blend_coarse_row((const uint8_t *)plane, across, z, (uint8_t *)to);
        } else if (across.step) {
            memcpy(to, plane + first, (size_t)across.count * item);
        } else {
            for (size_t i = 0; i < (size_t)across.count; i++) {
                memcpy(to + i * item, plane + first, item);
            }
        }
    }
}

bool lm_samples_read(const terrain *land, const draft *edit, loam_channel channel, int32_t level, loam_window window,
                     void *samples, loam_error *error)
{
    if (!lm_terrain_is(land, LOAM_KIND_HEIGHTFIELD, error)) {
        return false;
    }
    const size_t item = lm_channels[channel].item_size;
    const size_t pitch = (size_t)window.width * item;
    for (int32_t z = 0; z < window.depth;) {
        const run down = next_run(land, land->grid.cells.z, level, window.z + z, window.depth - z);
        for (int32_t x = 0; x < window.width;) {
            const run across = next_run(land, land->grid.cells.x, level, window.x + x, window.width - x);
            const loam_chunk_key key = {across.chunk, 0, down.chunk, level};
            reader scope = reader_begin(land->world);
            page *held = lm_draft_page(&scope, edit, land, key, error);
            const chunk *found = held ? page_chunk(&scope, land, key, held, error) : NULL;
            if (found) {
                char *to = (char *)samples + (size_t)z * pitch + (size_t)x * item;
                copy_block(as_heights(found), channel, across, down, to, pitch);
            }
            reader_end(&scope);
            if (!found) {
                return false;
            }
            x += across.count;
        }
        z += down.count;
    }
    return true;
}

bool lm_samples_are_ready(const terrain *land, int32_t level, loam_window window)
{
    const reader scope = reader_begin(land->world);
    bool ready = true;
    for (int32_t z = 0; z < window.depth;) {
        const run down = next_run(land, land->grid.cells.z, level, window.z + z, window.depth - z);
        for (int32_t x = 0; x < window.width;) {
            const run across = next_run(land, land->grid.cells.x, level, window.x + x, window.width - x);
            ready = lm_resident_chunk(land, (loam_chunk_key){across.chunk, 0, down.chunk, level}, NULL) && ready;
            x += across.count;
        }
        z += down.count;
    }
    reader_end(&scope);
    return ready;
}

bool loam_window_is_ready(const loam_world *world, loam_terrain handle, int32_t level, loam_window window)
{
    terrain *land = lm_terrain_acquire(world, handle, NULL);
    const bool ready = land && lm_terrain_is(land, LOAM_KIND_HEIGHTFIELD, NULL) &&
                       lm_terrain_has_level(land, level, NULL) && lm_window_check(window, level, NULL) &&
                       lm_samples_are_ready(land, level, window);
    lm_terrain_release(land);
    return ready;
}

typedef struct index_range {
    int32_t start, end;
} index_range;

// The indices within a run of the samples that lie from `first` to `last` in its chunk.
static index_range part_of_run(run whole, int32_t first, int32_t last)
{
    if (whole.step == 0) {
        return (index_range){0, whole.offset >= first && whole.offset <= last ? whole.count : 0};
    }
    return (index_range){MAX(first - whole.offset, 0), MIN(last - whole.offset + 1, whole.count)};
}

static loam_window changed_samples(const terrain *land, int32_t level, loam_window window, uint64_t since)
{
    loam_window changed = {0};
    for (int64_t z = window.z; z < window.z + window.depth;) {
        const run down = next_run(land, land->grid.cells.z, level, z, (int32_t)(window.z + window.depth - z));
        for (int64_t x = window.x; x < window.x + window.width;) {
            const run across = next_run(land, land->grid.cells.x, level, x, (int32_t)(window.x + window.width - x));
            const sample_span span = lm_changed_span(land, (loam_chunk_key){across.chunk, 0, down.chunk, level}, since);
            const index_range columns = part_of_run(across, span.first.x, span.last.x);
            const index_range rows = part_of_run(down, span.first.z, span.last.z);
            changed = window_joined(changed,
                                    window_between(x + columns.start, z + rows.start, x + columns.end, z + rows.end));
            x += across.count;
        }
        z += down.count;
    }
    return changed;
}

loam_window loam_changed_samples(const loam_world *world, loam_terrain handle, int32_t level, loam_window window,
                                 uint64_t since)
{
    reader scope;
    const terrain *land = lm_reader_begin_on(&scope, world, handle, NULL);
    if (!land) {
        return window;
    }
    const bool is_valid = lm_terrain_has_level(land, level, NULL) && lm_window_check(window, level, NULL);
    const loam_window changed = is_valid ? changed_samples(land, level, window, since) : window;
    reader_end(&scope);
    return changed;
}

bool lm_samples_missing(const terrain *land, const draft *edit, int32_t level, loam_window window, uint8_t *missing,
                        loam_error *error)
{
    if (!lm_samples_read(land, edit, LOAM_CHANNEL_HOLE, level, window, missing, error)) {
        return false;
    }
    for (size_t i = 0; i < (size_t)window.width * (size_t)window.depth; i++) {
        missing[i] &= LOAM_HOLE_CUT;
    }
    if (land->grid.domain == LOAM_DOMAIN_BOUNDED) {
        const int64_t end_z = last_sample(land->grid.cells.z, level) + 1 - window.z;
        const int64_t end_x = last_sample(land->grid.cells.x, level) + 1 - window.x;
        const size_t before = (size_t)CLAMP(-window.x, 0, window.width);
        const size_t after = (size_t)(window.width - CLAMP(end_x, 0, window.width));
        for (int32_t z = 0; z < window.depth; z++, missing += window.width) {
            memset(missing, 1, z < -window.z || z >= end_z ? (size_t)window.width : before);
            memset(missing + window.width - after, 1, after);
        }
    }
    return true;
}

bool lm_window_check(loam_window window, int32_t level, loam_error *error)
{
    if (window.width < 1 || window.depth < 1) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a window of %d x %d holds no samples", window.width, window.depth);
    }
    const int64_t reach = ENDLESS_REACH >> level;
    if (window.x < -reach || window.x > reach - window.width || window.z < -reach || window.z > reach - window.depth) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the window lies more than 2^36 samples from the terrain's corner");
    }
    return true;
}

bool loam_read_samples(const loam_world *world, loam_terrain handle, loam_channel channel, int32_t level,
                       loam_window window, void *samples, loam_error *error)
{
    if ((uint32_t)channel >= CHANNEL_COUNT || !samples) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, samples ? "there is no channel %d" : "the buffer is NULL", channel);
    }
    terrain *land = lm_terrain_acquire(world, handle, error);
    const bool done = land && lm_terrain_has_level(land, level, error) && lm_window_check(window, level, error) &&
                      lm_samples_read(land, NULL, channel, level, window, samples, error);
    lm_terrain_release(land);
    return done;
}

bool loam_read_heights(const loam_world *world, loam_terrain handle, loam_window window, float *heights,
                       loam_error *error)
{
    return loam_read_samples(world, handle, LOAM_CHANNEL_HEIGHT, 0, window, heights, error);
}
