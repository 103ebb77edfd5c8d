// It is a row of short loops, because the processor looks only so many instructions ahead for misses to overlap.
#include "heightfield/query/cell_batch.h"

enum {
    POINTS_AT_ONCE = LANES / 2,
    /// Cells each way from the corner within which 32 bits will do.
    NEAR_REACH = 1 << 30,
    /// In place of a cell, for a point that is off the terrain or further than that.
    NO_CELL = INT32_MIN,
    /// Points by which fetching runs ahead of reading.
    FETCH_AHEAD = 24
};

/// What is read for a point that has no chunk, which spares a branch.
static const float no_heights[CHUNK_SIDE + 2];

// Lanes hold x and z by turns.
static inline half_doubles in_pairs(double x, double z)
{
    const double pairs[MOST_LANES / 2] = {x, z, x, z};
    half_doubles lanes;
    memcpy(&lanes, pairs, sizeof lanes);
    return lanes;
}

// The last point is repeated to fill its vector.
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

// Points that follow one another are often in one chunk.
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

// Gives a point its chunk, and asks for the memory of its heights.
static inline const float *fetch_cell(page *held, found_cells *found, size_t i)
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

// For the points from i on. These are the very operations of height_in_cell, for its bits.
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
    locate_all(&land->grid, origin, points, count, found);
    const float *cells[MOST_CELLS];
    page *pages[MOST_CELLS];
    count = (count + POINTS_AT_ONCE - 1) / POINTS_AT_ONCE * POINTS_AT_ONCE;
    find_pages(land, found, count, pages);
    size_t read = 0;
    for (size_t first = 0; first < count; first += POINTS_AT_ONCE) {
        for (size_t i = first; i < first + POINTS_AT_ONCE; i++) {
            // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it does not see that the count is rounded up.
            cells[i] = fetch_cell(pages[i], found, i);
        }
        if (first >= FETCH_AHEAD) {
            find_heights(cells, found, read);
            read += POINTS_AT_ONCE;
        }
    }
    for (; read < count; read += POINTS_AT_ONCE) {
        find_heights(cells, found, read);
    }
}
