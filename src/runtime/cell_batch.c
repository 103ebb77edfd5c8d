#include "runtime/cell_batch.h"

enum {
    /// Regions along each side of the table of those last used.
    RECENT_SIDE = 8
};

typedef struct recent_regions {
    uint64_t known; ///< A bit for each entry.
    struct {
        int64_t x, z;
        const region_slots *slots;
    } entries[RECENT_SIDE * RECENT_SIDE];
} recent_regions;

static inline page *page_of_cell(const terrain *land, recent_regions *recent, const cell_place *place)
{
    const int64_t x = place->x >> (CHUNK_SHIFT + REGION_SHIFT), z = place->z >> (CHUNK_SHIFT + REGION_SHIFT);
    const int64_t index = (z & (RECENT_SIDE - 1)) * RECENT_SIDE + (x & (RECENT_SIDE - 1));
    if (!(recent->known >> index & 1) || recent->entries[index].x != x || recent->entries[index].z != z) {
        recent->known |= (uint64_t)1 << index;
        recent->entries[index].x = x;
        recent->entries[index].z = z;
        recent->entries[index].slots = open_slots_of(land, chunk_of_cell(place));
    }
    const region_slots *slots = recent->entries[index].slots;
    return slots ? slots->pages[slot_of(chunk_of_cell(place))] : NULL;
}

// Brings a value into the cache, with no wait for it. Unlike a prefetch, it is not dropped when many are under way.
static inline void touch(const float *value)
{
    (void)*(const volatile float *)value;
}

void lm_find_cells(const terrain *land, loam_vec3 origin, const loam_vec2 *points, size_t count, cell_place *places)
{
    const loam_vec2 corner = land->grid.corner, cell = land->grid.cell;
    const double reach = land->grid.domain == LOAM_DOMAIN_ENDLESS ? (double)(ENDLESS_REACH - CHUNK_SIDE) : 0;
    const loam_vec2 end = {land->grid.cells.x + reach, land->grid.cells.z + reach};
    recent_regions recent;
    recent.known = 0;
    page *pages[MOST_CELLS];
    for (size_t i = 0; i < count; i++) {
        const double x = (points[i].x - origin.x - corner.x) / cell.x, z = (points[i].z - origin.z - corner.z) / cell.z;
        cell_place *place = &places[i];
        pages[i] = NULL;
        if (x >= -reach && x < end.x && z >= -reach && z < end.z) {
            const int64_t column = floor_to_int(x), row = floor_to_int(z);
            *place = (cell_place){NULL, column, row, x - (double)column, z - (double)row, 0};
            pages[i] = page_of_cell(land, &recent, place);
        }
    }
    // The processor looks only so many instructions ahead, so short loops have more misses under way at once.
    for (size_t i = 0; i < count; i++) {
        const chunk *found = pages[i] ? page_resident(pages[i]) : NULL;
        places[i].ground = found && !pages[i]->has_gaps ? as_heights(found) : NULL;
    }
    for (size_t i = 0; i < count; i++) {
        if (places[i].ground) {
            touch(cell_heights(&places[i]));
            touch(cell_heights(&places[i]) + CHUNK_SIDE + 1);
        }
    }
}
