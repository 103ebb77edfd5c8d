// lm_find_cells is written as a series of short loops, because the processor looks only a limited number of
// instructions ahead for cache misses that it can overlap.
#include "heightfield/query/cell_batch.h"

#include <assert.h>

enum {
    POINTS_AT_ONCE = LANES / 2,
    /// Within this many cells of the corner, a cell's index fits 32 bits.
    NEAR_REACH = 1 << 30,
    /// The cell of a point that is off the terrain or beyond NEAR_REACH.
    NO_CELL = INT32_MIN,
    /// Prefetching runs this many points ahead of reading.
    PREFETCH_AHEAD = 24
};

/// A point that has no chunk reads these heights, which saves a branch.
static const float no_heights[CHUNK_SIDE + 2];

// A vector whose lanes hold x and z alternately.
static inline half_doubles in_pairs(double x, double z)
{
    const double pairs[MOST_LANES / 2] = {x, z, x, z};
    half_doubles lanes;
    memcpy(&lanes, pairs, sizeof lanes);
    return lanes;
}

// Finds each point's cell and its position in that cell. The last point is repeated to fill its vector.
static void locate_all(const grid *shape, loam_vec3 origin, const loam_vec2 *points, size_t count, found_cells *found)
{
    const half_doubles offset = in_pairs(origin.x, origin.z), corner = in_pairs(shape->corner.x, shape->corner.z);
    const half_doubles cell = in_pairs(shape->cell.x, shape->cell.z), none = in_pairs(NO_CELL, NO_CELL);
    const double reach = shape->domain == LOAM_DOMAIN_ENDLESS ? NEAR_REACH : 0;
    const half_doubles first = in_pairs(-reach, -reach), end = in_pairs(shape->cells.x, shape->cells.z) + reach;
    loam_vec2 last[POINTS_AT_ONCE];
    for (size_t i = 0; i < POINTS_AT_ONCE; i++) {
        last[i] = points[MIN(count - count % POINTS_AT_ONCE + i, count - 1)];
    }
    for (size_t i = 0; i < count; i += POINTS_AT_ONCE) {
        const doubles given = doubles_load(i + POINTS_AT_ONCE <= count ? &points[i].x : &last[0].x);
        doubles cells = {(given.low - offset - corner) / cell, (given.high - offset - corner) / cell};
        cells.low = half_select((cells.low >= first) & (cells.low < end), cells.low, none);
        cells.high = half_select((cells.high >= first) & (cells.high < end), cells.high, none);
        const doubles whole = doubles_floor(cells), shares = doubles_subtract(cells, whole);
        ints_store(found->samples[i], ints_nearest(whole));
        memcpy(found->shares[i], &shares.low, sizeof shares.low);
        memcpy(found->shares[i + POINTS_AT_ONCE / 2], &shares.high, sizeof shares.high);
    }
}

// Consecutive points are often in the same chunk, so a page is looked up only when the chunk changes.
static void find_pages(const terrain *land, const found_cells *found, size_t count, page **pages)
{
    page *held = NULL;
    int32_t last_x = NO_CELL, last_z = NO_CELL;
    for (size_t i = 0; i < count; i++) {
        const int32_t x = found->samples[i][0], z = found->samples[i][1];
        if (((x ^ last_x) | (z ^ last_z)) >> CHUNK_SHIFT) {
            const loam_chunk_key key = {x >> CHUNK_SHIFT, 0, z >> CHUNK_SHIFT, 0};
            held = x == NO_CELL || z == NO_CELL ? NULL : ready_page(land, key);
            last_x = x;
            last_z = z;
        }
        pages[i] = held;
    }
}

// Sets a point's chunk, and prefetches the heights of its cell.
static inline const float *prefetch_cell(page *held, found_cells *found, size_t i)
{
    const chunk *ground = held ? page_resident(held) : NULL;
    if (__builtin_expect(!ground || held->has_gaps, 0)) {
        found->grounds[i] = NULL;
        return no_heights;
    }
    found->grounds[i] = as_heights(ground);
    const float *cell = as_heights(ground)->heights + index_in_chunk(found->samples[i][0], found->samples[i][1]);
    for (int32_t corner = 0; corner < 4; corner++) {
        __builtin_prefetch(cell + corner / 2 * CHUNK_SIDE + corner % 2);
    }
    return cell;
}

// Interpolates the heights of POINTS_AT_ONCE points from `i`. The operations are exactly those of height_in_cell, so
// that the results have the same bits.
VECTOR_FUNCTION void find_heights(const float *const *cells, found_cells *found, size_t i)
{
    const half_doubles zero = {0}, one = zero + 1;
    const doubles shares = doubles_unzip(doubles_load(found->shares[i]));
    const doubles north = doubles_from_pairs(cells + i, 0), south = doubles_from_pairs(cells + i, CHUNK_SIDE);
    const half_mask is_far = shares.low + shares.high > one;
    const half_doubles corner = half_select(is_far, one, zero), sign = half_select(is_far, -one, one);
    const half_doubles height = half_select(is_far, south.high, north.low);
    const half_doubles rise_x = sign * (half_select(is_far, south.low, north.high) - height);
    const half_doubles rise_z = sign * (half_select(is_far, north.high, south.low) - height);
    const half_doubles heights = height + rise_x * (shares.low - corner) + rise_z * (shares.high - corner);
    memcpy(found->heights + i, &heights, sizeof heights);
}

void KERNEL(lm_find_cells)(const terrain *land, loam_vec3 origin, const loam_vec2 *points, size_t count,
                           found_cells *found)
{
    assert(count >= 1 && count <= MOST_CELLS);
    locate_all(&land->grid, origin, points, count, found);
    const float *cells[MOST_CELLS];
    page *pages[MOST_CELLS];
    count = (count + POINTS_AT_ONCE - 1) / POINTS_AT_ONCE * POINTS_AT_ONCE;
    find_pages(land, found, count, pages);
    size_t read = 0;
    for (size_t first = 0; first < count; first += POINTS_AT_ONCE) {
        for (size_t i = first; i < first + POINTS_AT_ONCE; i++) {
            // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it does not see that the count is rounded up.
            cells[i] = prefetch_cell(pages[i], found, i);
        }
        if (first >= PREFETCH_AHEAD) {
            find_heights(cells, found, read);
            read += POINTS_AT_ONCE;
        }
    }
    for (; read < count; read += POINTS_AT_ONCE) {
        find_heights(cells, found, read);
    }
}
