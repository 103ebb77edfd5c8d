// Lists the triangles of a heightfield that may touch a box, for the capsule sweep.
#include "heightfield/query/surface.h"
#include "query/kind_queries.h"

typedef struct cell_search {
    query_context *query;
    const terrain *land;
    const triangle_search *search;
    int32_t level;
    grid shape; ///< The grid of that level.
} cell_search;

// Visits a cell's two triangles, unless it is a hole or lies wholly above or below the box. False where its chunk
// cannot be had.
static bool visit_cell(const cell_search *work, int64_t x, int64_t z, const loam_box *box)
{
    const grid *shape = &work->shape;
    const bool wraps = shape->domain == LOAM_DOMAIN_TORUS;
    const cell_place place = {.x = wraps ? wrap_index(x, shape->cells.x) : x,
                              .z = wraps ? wrap_index(z, shape->cells.z) : z,
                              .level = work->level};
    const height_chunk *ground =
        as_heights(query_chunk(&work->query->scope, work->land, chunk_of_cell(&place), &work->query->error));
    const int32_t index = index_in_chunk(place.x, place.z);
    if (!ground || cell_is_hole(ground, index)) {
        return ground != NULL;
    }
    loam_vec3 corners[4];
    int32_t above = 0, below = 0;
    for (int32_t i = 0; i < 4; i++) {
        corners[i] = (loam_vec3){shape->corner.x + (double)(x + (i & 1)) * shape->cell.x,
                                 ground->heights[index + (i & 1) + (i >> 1) * CHUNK_SIDE],
                                 shape->corner.z + (double)(z + (i >> 1)) * shape->cell.z};
        above += corners[i].y > box->max.y;
        below += corners[i].y < box->min.y;
    }
    if (above < 4 && below < 4) {
        work->search->visit(work->search->context, (loam_vec3[]){corners[0], corners[2], corners[1]});
        work->search->visit(work->search->context, (loam_vec3[]){corners[3], corners[1], corners[2]});
    }
    return true;
}

static bool visit_cells(const cell_search *work, loam_box box)
{
    const grid *shape = &work->shape;
    const height_range range = unpack_range(work->land->range);
    const bool is_bounded = shape->domain == LOAM_DOMAIN_BOUNDED;
    const double edge = (double)(ENDLESS_REACH - CHUNK_CELLS);
    const double first_x = fmax((box.min.x - shape->corner.x) / shape->cell.x, is_bounded ? 0 : -edge);
    const double first_z = fmax((box.min.z - shape->corner.z) / shape->cell.z, is_bounded ? 0 : -edge);
    const double end_x = fmin((box.max.x - shape->corner.x) / shape->cell.x, is_bounded ? shape->cells.x : edge);
    const double end_z = fmin((box.max.z - shape->corner.z) / shape->cell.z, is_bounded ? shape->cells.z : edge);
    if (box.min.y > range.high || box.max.y < range.low || first_x >= end_x || first_z >= end_z) {
        return true;
    }
    for (int64_t z = floor_to_int(first_z); (double)z < end_z; z++) {
        for (int64_t x = floor_to_int(first_x); (double)x < end_x; x++) {
            if (!visit_cell(work, x, z, &box)) {
                return false;
            }
        }
        if ((z + 1) % CHUNK_CELLS == 0) {
            query_renew(work->query);
        }
    }
    return true;
}

// A query that never waits uses the finest level that is in memory for the whole box, and finds nothing where no level
// is.
bool lm_visit_height_triangles(query_context *query, const terrain *land, triangle_search *search)
{
    for (int32_t level = 0; level < land->levels; level++) {
        const cell_search work = {query, land, search, level, level_grid(&land->grid, level)};
        if (visit_cells(&work, search->box)) {
            return true;
        }
        if (!query->scope.never_waits) {
            return false;
        }
        search->restart(search->context);
        search->is_coarse = true;
    }
    return true;
}
