#include "heightfield/query/surface.h"

#include "heightfield/samples.h"

#include <assert.h>

// Moves a point that lies on an edge of its cell into the cell across that edge. False where the point is not on an
// edge, or the terrain ends there.
static bool cross_edge(loam_domain domain, int32_t cells, int64_t *cell, double *fraction)
{
    if (*fraction > EDGE_SLACK && *fraction < 1 - EDGE_SLACK) {
        return false;
    }
    const bool backwards = *fraction < 0.5;
    *cell += backwards ? -1 : 1;
    *fraction = backwards;
    if (domain == LOAM_DOMAIN_TORUS) {
        *cell = wrap_index(*cell, cells);
    }
    return domain == LOAM_DOMAIN_ENDLESS || (*cell >= 0 && *cell < cells);
}

cell_place lm_place_above(const terrain *land, cell_place place)
{
    assert(place.level >= 0 && place.level + 1 < land->levels);
    const grid below = level_grid(&land->grid, place.level);
    const grid above = level_grid(&land->grid, place.level + 1);
    cell_place coarse = {0};
    locate_cell(&above, below.corner.x + ((double)place.x + place.u) * below.cell.x,
                below.corner.z + ((double)place.z + place.v) * below.cell.z, true, &coarse);
    coarse.level = place.level + 1;
    return coarse;
}

bool lm_surface_resolve_coarsely(const terrain *land, cell_place *place, loam_error *error)
{
    place->ground = NULL;
    while (!place->ground && place->level + 1 < land->levels) {
        *place = lm_place_above(land, *place);
        place->ground = as_heights(lm_resident_chunk(land, chunk_of_cell(place), error));
    }
    return place->ground != NULL;
}

loam_status lm_surface_resolve(reader *scope, const terrain *land, cell_place *place, loam_error *error)
{
    assert(place->level == 0);
    const grid *shape = &land->grid;
    for (int32_t neighbour = 0; neighbour < 4; neighbour++) {
        cell_place tried = *place;
        if ((neighbour & 1 && !cross_edge(shape->domain, shape->cells.x, &tried.x, &tried.u)) ||
            (neighbour & 2 && !cross_edge(shape->domain, shape->cells.z, &tried.z, &tried.v))) {
            continue;
        }
        tried.ground = as_heights(query_chunk(scope, land, chunk_of_cell(&tried), error));
        if (!tried.ground) {
            return scope->never_waits && lm_surface_resolve_coarsely(land, place, error) ? LOAM_COARSE : LOAM_FAILED;
        }
        if (!cell_is_hole(tried.ground, index_in_chunk(tried.x, tried.z))) {
            *place = tried;
            return LOAM_EXACT;
        }
    }
    return LOAM_NO_GROUND;
}

enum {
    NEIGHBOURHOOD_SIDE = 4
};

/// The 4 x 4 samples around a cell. Those that are holes or off the terrain are marked as missing.
typedef struct neighbourhood {
    float heights[NEIGHBOURHOOD_SIDE * NEIGHBOURHOOD_SIDE];
    uint8_t missing[NEIGHBOURHOOD_SIDE * NEIGHBOURHOOD_SIDE];
} neighbourhood;

// Reads from (x - 1, z - 1) to (x + 2, z + 2).
static bool read_around(const terrain *land, int64_t x, int64_t z, neighbourhood *near, loam_error *error)
{
    const loam_window window = {x - 1, z - 1, NEIGHBOURHOOD_SIDE, NEIGHBOURHOOD_SIDE};
    return lm_samples_read(land, NULL, LOAM_CHANNEL_HEIGHT, 0, window, near->heights, error) &&
           lm_samples_missing(land, NULL, 0, window, near->missing, error);
}

// Copies straight from the cell's chunk where that holds all the samples and has no holes.
static bool gather_around(const terrain *land, const cell_place *place, neighbourhood *near, loam_error *error)
{
    const loam_extent end = lm_grid_chunk_end(&land->grid, chunk_of_cell(place));
    const int64_t x = place->x & (CHUNK_CELLS - 1);
    const int64_t z = place->z & (CHUNK_CELLS - 1);
    if (x < 1 || z < 1 || x + 2 > end.x || z + 2 > end.z || place->ground->planes[LOAM_CHANNEL_HOLE]) {
        return read_around(land, place->x, place->z, near, error);
    }
    memset(near->missing, 0, sizeof near->missing);
    for (int32_t row = 0; row < NEIGHBOURHOOD_SIDE; row++) {
        memcpy(near->heights + row * NEIGHBOURHOOD_SIDE, cell_heights(place) + (row - 1) * CHUNK_SIDE - 1,
               NEIGHBOURHOOD_SIDE * sizeof(float));
    }
    return true;
}

// A central difference, or a one-sided one where a neighbour is missing.
static double slope_across(const neighbourhood *near, int32_t index, int32_t stride, double cell)
{
    const int32_t before = near->missing[index - stride] ? 0 : 1;
    const int32_t after = near->missing[index + stride] ? 0 : 1;
    const double rise = (double)near->heights[index + after * stride] - near->heights[index - before * stride];
    return rise / (MAX(before + after, 1) * cell);
}

static loam_vec3 sample_normal(const grid *shape, const neighbourhood *near, int32_t index)
{
    return normal_of_slopes(slope_across(near, index, 1, shape->cell.x),
                            slope_across(near, index, NEIGHBOURHOOD_SIDE, shape->cell.z));
}

loam_status lm_surface_normal(const reader *scope, const terrain *land, const cell_place *place, loam_vec3 *normal,
                              loam_error *error)
{
    if (place->level > 0 ||
        (scope->never_waits &&
         !lm_samples_are_ready(land, 0,
                               (loam_window){place->x - 1, place->z - 1, NEIGHBOURHOOD_SIDE, NEIGHBOURHOOD_SIDE}))) {
        *normal = face_normal(&land->grid, place);
        return LOAM_COARSE;
    }
    neighbourhood near;
    if (!gather_around(land, place, &near, error)) {
        return LOAM_FAILED;
    }
    loam_vec3 sum = {0, 0, 0};
    for (int32_t corner = 0; corner < 4; corner++) {
        const double weight = (corner & 1 ? place->u : 1 - place->u) * (corner & 2 ? place->v : 1 - place->v);
        const int32_t index = (1 + corner / 2) * NEIGHBOURHOOD_SIDE + 1 + corner % 2;
        sum = vec3_add(sum, vec3_scale(sample_normal(&land->grid, &near, index), weight));
    }
    *normal = vec3_normalise(sum);
    return LOAM_EXACT;
}

loam_status lm_surface_sample(const terrain *land, int64_t x, int64_t z, double *height, loam_vec3 *normal,
                              loam_error *error)
{
    const int64_t reach = ENDLESS_REACH - CHUNK_CELLS;
    if (x < -reach || x > reach || z < -reach || z > reach) {
        return LOAM_NO_GROUND;
    }
    neighbourhood near;
    if (!read_around(land, x, z, &near, error)) {
        return LOAM_FAILED;
    }
    *height = near.heights[NEIGHBOURHOOD_SIDE + 1];
    *normal = sample_normal(&land->grid, &near, NEIGHBOURHOOD_SIDE + 1);
    return near.missing[NEIGHBOURHOOD_SIDE + 1] ? LOAM_NO_GROUND : LOAM_EXACT;
}
