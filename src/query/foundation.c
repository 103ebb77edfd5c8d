// loam_foundation_at: the lowest and highest ground under a building's footprint, sampled once for each cell.
#include "query/ground.h"

/// The most cells along a side of a footprint. A larger footprint is refused.
enum {
    MOST_FOOTPRINT_CELLS = 8192
};

static bool finest_cell(const loam_world *world, loam_terrain handle, double *cell)
{
    query_context query;
    if (!query_begin(&query, world, handle)) {
        return false;
    }
    *cell = INFINITY;
    for (int32_t i = 0; i < query.count; i++) {
        *cell = MIN(*cell, MIN(query.terrains[i]->grid.cell.x, query.terrains[i]->grid.cell.z));
    }
    query_end(&query);
    return true;
}

// Widens the heights in `base` by the ground at `steps + 1` points along a line. Returns the worst status among them.
static loam_status sample_row(const loam_world *world, loam_terrain handle, loam_vec2 start, loam_vec2 step,
                              int32_t steps, loam_foundation *base)
{
    query_context query;
    if (!query_begin(&query, world, handle)) {
        return LOAM_FAILED;
    }
    loam_status worst = LOAM_EXACT;
    for (int32_t i = 0; i <= steps && worst < LOAM_NO_GROUND; i++) {
        if (!query_refresh(&query, handle)) {
            return LOAM_FAILED;
        }
        found_ground found = {0};
        const loam_status status =
            lm_find_ground(&query, (loam_vec2){start.x + i * step.x, start.z + i * step.z}, false, &found);
        worst = MAX(worst, status);
        base->lowest = MIN(base->lowest, found.height);
        base->highest = MAX(base->highest, found.height);
    }
    query_end(&query);
    return worst;
}

loam_foundation loam_foundation_at(const loam_world *world, loam_terrain handle, loam_footprint footprint)
{
    const loam_vec2 size = footprint.size;
    double cell = 1;
    loam_foundation base = {.status = LOAM_FAILED, .lowest = INFINITY, .highest = -INFINITY};
    if (finest_cell(world, handle, &cell) && size.x >= 0 && size.z >= 0 &&
        MAX(size.x, size.z) / cell <= MOST_FOOTPRINT_CELLS) {
        const int32_t across = (int32_t)fmax(ceil(size.x / cell), 1);
        const int32_t down = (int32_t)fmax(ceil(size.z / cell), 1);
        const double cosine = lm_cos_degrees(footprint.turn);
        const double sine = lm_sin_degrees(footprint.turn);
        const loam_vec2 step = {size.x / across * cosine, -size.x / across * sine};
        base.status = LOAM_EXACT;
        for (int32_t row = 0; row <= down && base.status < LOAM_NO_GROUND; row++) {
            const double z = size.z * ((double)row / down - 0.5);
            const loam_vec2 start = {footprint.centre.x - size.x / 2 * cosine + z * sine,
                                     footprint.centre.z + size.x / 2 * sine + z * cosine};
            const loam_status status = sample_row(world, handle, start, step, across, &base);
            base.status = MAX(base.status, status);
        }
    } else if (loam_terrain_exists(world, handle) || handle.id == LOAM_WHOLE_WORLD.id) {
        lm_world_report(world, &(loam_error){LOAM_ERROR_ARGUMENT, "a footprint's sides must be from 0 to 8192 cells"});
    }
    if (base.status >= LOAM_NO_GROUND) {
        base.lowest = base.highest = NAN;
    }
    base.relief = base.highest - base.lowest;
    return base;
}
