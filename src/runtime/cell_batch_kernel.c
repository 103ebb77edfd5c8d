// It is a row of short loops, because the processor looks only so many instructions ahead for misses to overlap.
#include "runtime/cell_batch.h"

enum {
    POINTS_AT_ONCE = LANES / 2,
    /// Cells each way from the corner within which 32 bits will do.
    NEAR_REACH = 1 << 30,
    /// Regions along each side of the table of those last used.
    RECENT_SIDE = 8
};

// Lanes hold x and z by turns.
static inline half_doubles in_pairs(double x, double z)
{
    const double pairs[MOST_LANES / 2] = {x, z, x, z};
    half_doubles lanes;
    memcpy(&lanes, pairs, sizeof lanes);
    return lanes;
}

static void locate_all(const grid *shape, loam_vec3 origin, const loam_vec2 *points, size_t count, found_cells *found)
{
    const half_doubles offset = in_pairs(origin.x, origin.z), corner = in_pairs(shape->corner.x, shape->corner.z);
    const half_doubles cell = in_pairs(shape->cell.x, shape->cell.z);
    loam_vec2 last[POINTS_AT_ONCE] = {0};
    memcpy(last, points + count - count % POINTS_AT_ONCE, count % POINTS_AT_ONCE * sizeof *last);
    for (size_t i = 0; i < count; i += POINTS_AT_ONCE) {
        const doubles given = doubles_load(i + POINTS_AT_ONCE <= count ? &points[i].x : &last[0].x);
        const doubles cells = {(given.low - offset - corner) / cell, (given.high - offset - corner) / cell};
        const doubles whole = doubles_floor(cells, NEAR_REACH), shares = doubles_subtract(cells, whole);
        ints_store(found->samples[i], ints_nearest(whole));
        memcpy(found->shares[i], &shares, sizeof shares);
    }
}

typedef struct recent_region {
    uint64_t place; ///< The x and z of its last cell, in one word, which is never 0.
    const region_slots *slots;
} recent_region;

static inline page *page_of_cell(const terrain *land, recent_region *recent, int32_t x, int32_t z)
{
    const loam_chunk_key key = {x >> CHUNK_SHIFT, 0, z >> CHUNK_SHIFT, 0}, area = region_key_of(key);
    const uint32_t within = REGION_SIDE * CHUNK_CELLS - 1;
    const uint64_t place = (uint64_t)((uint32_t)z | within) << 32 | ((uint32_t)x | within);
    recent_region *entry = &recent[(area.z & (RECENT_SIDE - 1)) * RECENT_SIDE + (area.x & (RECENT_SIDE - 1))];
    if (entry->place != place) {
        *entry = (recent_region){place, open_slots_of(land, key)};
    }
    return entry->slots ? entry->slots->pages[slot_of(key)] : NULL;
}

static void find_pages(const terrain *land, const found_cells *found, size_t count, page **pages)
{
    const uint32_t reach = land->grid.domain == LOAM_DOMAIN_ENDLESS ? NEAR_REACH - 1 : 0;
    const uint32_t width = (uint32_t)land->grid.cells.x + 2 * reach, depth = (uint32_t)land->grid.cells.z + 2 * reach;
    recent_region recent[RECENT_SIDE * RECENT_SIDE] = {0};
    for (size_t i = 0; i < count; i++) {
        const int32_t x = found->samples[i][0], z = found->samples[i][1];
        pages[i] = (uint32_t)x + reach < width && (uint32_t)z + reach < depth ? page_of_cell(land, recent, x, z) : NULL;
    }
}

void KERNEL(lm_find_cells)(const terrain *land, loam_vec3 origin, const loam_vec2 *points, size_t count,
                           found_cells *found)
{
    page *pages[MOST_CELLS];
    locate_all(&land->grid, origin, points, count, found);
    find_pages(land, found, count, pages);
    for (size_t i = 0; i < count; i++) {
        page *held = pages[i];
        const chunk *ground = held ? page_resident(held) : NULL;
        found->grounds[i] = ground && !held->has_gaps ? as_heights(ground) : NULL;
    }
    for (size_t i = 0; i < count; i++) {
        const cell_place place = found_place(found, i);
        if (place.ground) {
            const float *cell = cell_heights(&place);
            memcpy(found->corners[i], cell, 2 * sizeof *cell);
            memcpy(found->corners[i] + 2, cell + CHUNK_SIDE, 2 * sizeof *cell);
        }
    }
}
