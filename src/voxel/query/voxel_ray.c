// Raycasting against voxel terrain. The ray descends the octree of levels, skipping chunks that have no surface, and
// then steps through the cells of a chunk and tests their triangles. Each level is a 3D DDA grid traversal.
#include "voxel/query/voxel_surface.h"

#include <assert.h>

/// The ray's origin and direction are scaled to cells, so that distances along it are still in metres.
typedef struct ray_cast {
    query_context *query;
    const terrain *land;
    const voxel_lattice *lattice;
    double origin[3], direction[3];
    double near, far;
    local_hit *hit;
    bool has_passed_pending; ///< It skipped a chunk that is not in memory, so the answer is not exact.
    bool is_cut_short;       ///< It is followed only as far as LOAM_RAY_REACH.
    /// Set for a vertical ray through a density that calls the user's function. It then samples only its own column of
    /// the fill, since making whole chunks would waste most of the calls.
    bool samples_columns;
} ray_cast;

/// A DDA traversal: the boxes of one size that part of the ray passes through, in order.
typedef struct box_walk {
    int64_t at[3], first[3], last[3]; ///< The current box, and the range of boxes to stay within.
    double side;
    double start, end; ///< The distances at which the ray enters and leaves the current box.
    double limit;      ///< The distance at which the walk ends.
} box_walk;

static double exit_along(const ray_cast *work, const box_walk *walk, int32_t axis)
{
    const double direction = work->direction[axis];
    return direction == 0 ? INFINITY
                          : ((double)(walk->at[axis] + (direction > 0)) * walk->side - work->origin[axis]) / direction;
}

static void find_end(const ray_cast *work, box_walk *walk)
{
    const double least = fmin(fmin(exit_along(work, walk, 0), exit_along(work, walk, 1)), exit_along(work, walk, 2));
    walk->end = CLAMP(least, walk->start, walk->limit);
}

static void begin_walk(const ray_cast *work, box_walk *walk)
{
    for (int32_t axis = 0; axis < 3; axis++) {
        const double place = (work->origin[axis] + work->direction[axis] * walk->start) / walk->side;
        walk->at[axis] = floor_to_int(CLAMP(place, (double)walk->first[axis], (double)walk->last[axis]));
    }
    find_end(work, walk);
}

// Starts a walk inside another walk's current box, which is divided into `count` boxes along each axis.
static box_walk walk_within(const ray_cast *work, const box_walk *outer, int32_t count)
{
    box_walk walk = {.side = outer->side / count, .start = outer->start, .limit = outer->end};
    for (int32_t axis = 0; axis < 3; axis++) {
        walk.first[axis] = outer->at[axis] * count;
        walk.last[axis] = walk.first[axis] + count - 1;
    }
    begin_walk(work, &walk);
    return walk;
}

// Moves to the next box. Returns false at the end of the walk.
static bool step(const ray_cast *work, box_walk *walk)
{
    int32_t axis = exit_along(work, walk, 1) < exit_along(work, walk, 0);
    axis = exit_along(work, walk, 2) < exit_along(work, walk, axis) ? 2 : axis;
    walk->at[axis] += work->direction[axis] > 0 ? 1 : -1;
    const bool goes_on =
        walk->end < walk->limit && walk->at[axis] >= walk->first[axis] && walk->at[axis] <= walk->last[axis];
    walk->start = walk->end;
    find_end(work, walk);
    return goes_on;
}

static bool hit_cell(const ray_cast *work, const box_walk *walk, const cell_triangles *found)
{
    const double *direction = work->direction, *cell = work->lattice->cell;
    double from[3];
    for (int32_t axis = 0; axis < 3; axis++) {
        from[axis] = (work->origin[axis] - (double)walk->at[axis]) + direction[axis] * walk->start;
    }
    const loam_vec3 *nearest = NULL;
    for (int32_t i = 0; i < found->count; i++) {
        const double distance =
            walk->start + lm_ray_to_triangle((loam_vec3){from[0], from[1], from[2]},
                                             (loam_vec3){direction[0], direction[1], direction[2]}, found->corners[i]);
        if (distance >= work->near && distance <= (nearest ? work->hit->distance : work->far)) {
            nearest = found->corners[i];
            work->hit->distance = distance;
        }
    }
    if (nearest) {
        const loam_vec3 square =
            vec3_cross(vec3_subtract(nearest[1], nearest[0]), vec3_subtract(nearest[2], nearest[0]));
        work->hit->normal = vec3_normalise((loam_vec3){square.x / cell[0], square.y / cell[1], square.z / cell[2]});
        work->hit->place = (cell_place){0};
    }
    return nearest != NULL;
}

static bool walk_cells(const ray_cast *work, const box_walk *outer, loam_chunk_key key, const voxel_chunk *rock)
{
    box_walk walk = walk_within(work, outer, work->lattice->chunk_cells);
    do {
        const int32_t cell[3] = {(int32_t)(walk.at[0] - walk.first[0]), (int32_t)(walk.at[1] - walk.first[1]),
                                 (int32_t)(walk.at[2] - walk.first[2])};
        cell_triangles found;
        lm_cell_triangles(work->lattice, key, rock, cell, &found);
        if (found.count > 0 && hit_cell(work, &walk, &found)) {
            return true;
        }
    } while (step(work, &walk));
    return false;
}

static bool walk_column(const ray_cast *work, const box_walk *outer)
{
    const int32_t cells = work->lattice->chunk_cells;
    box_walk walk = walk_within(work, outer, cells);
    const sample_box column = {{walk.at[0], walk.first[1], walk.at[2]}, {2, cells + 1, 2}, 0};
    float densities[4 * (MOST_CHUNK_CELLS + 1)];
    lm_volume_sample(work->land, &column, dense_buffer(densities, &column));
    do {
        cell_triangles found;
        memcpy(found.densities, densities + 4 * (walk.at[1] - walk.first[1]), sizeof found.densities);
        lm_triangulate_cell(&found);
        if (found.count > 0 && hit_cell(work, &walk, &found)) {
            return true;
        }
    } while (step(work, &walk));
    return false;
}

static height_range heights_passed(const ray_cast *work, const box_walk *walk)
{
    const voxel_lattice *lattice = work->lattice;
    const double first = work->origin[1] + work->direction[1] * walk->start;
    const double last = work->origin[1] + work->direction[1] * walk->end;
    return range_holding(lattice->corner[1] + (MIN(first, last) - 1e-3) * lattice->cell[1],
                         lattice->corner[1] + (MAX(first, last) + 1e-3) * lattice->cell[1]);
}

static loam_status walk_chunks(ray_cast *work, box_walk walk, int32_t level);

static loam_status walk_chunk(ray_cast *work, const box_walk *walk, int32_t level)
{
    assert(level >= 0 && level < work->land->levels);
    query_context *query = work->query;
    const loam_chunk_key key = {(int32_t)walk->at[0], (int32_t)walk->at[1], (int32_t)walk->at[2], level};
    if (level == 0 && work->samples_columns && lm_voxel_source(work->land, key) == VOXELS_FILL) {
        const height_range range = lm_slot_range(work->land, NULL, key);
        return range.low <= range.high && walk_column(work, walk) ? LOAM_EXACT : LOAM_NO_GROUND;
    }
    probed_chunk found = {.range = NO_RANGE};
    if (!lm_probe_chunk(&query->scope, work->land, key, heights_passed(work, walk), &found, &query->error)) {
        if (!query->scope.never_waits || query->error.code != LOAM_ERROR_PENDING) {
            return LOAM_FAILED;
        }
        work->has_passed_pending = true;
    }
    if (level > 0 && found.range.low <= found.range.high) {
        return walk_chunks(work, walk_within(work, walk, 2), level - 1);
    }
    return found.rock && walk_cells(work, walk, key, found.rock) ? LOAM_EXACT : LOAM_NO_GROUND;
}

static loam_status walk_chunks(ray_cast *work, box_walk walk, int32_t level)
{
    do {
        const loam_status status = walk_chunk(work, &walk, level);
        if (status != LOAM_NO_GROUND) {
            return status;
        }
        query_renew(work->query);
    } while (step(work, &walk));
    return LOAM_NO_GROUND;
}

static void clip(const ray_cast *work, int32_t axis, double low, double high, box_walk *walk)
{
    const double origin = work->origin[axis], direction = work->direction[axis];
    if (direction != 0) {
        walk->start = fmax(walk->start, ((direction > 0 ? low : high) - origin) / direction);
        walk->limit = fmin(walk->limit, ((direction > 0 ? high : low) - origin) / direction);
    } else if (origin < low || origin > high) {
        walk->limit = -INFINITY;
    }
}

// The walk through the chunks of the coarsest level, clipped to the part of the ray that can meet any surface.
static box_walk outermost_walk(ray_cast *work, const local_ray *ray)
{
    const voxel_lattice *lattice = work->lattice;
    const height_range range = unpack_range(work->land->range);
    box_walk walk = {
        .side = ldexp(lattice->chunk_cells, work->land->levels - 1), .start = work->near, .limit = work->far};
    double speed = 0;
    for (int32_t axis = 0; axis < 3; axis++) {
        const int32_t cells = lattice->cells[axis];
        clip(work, axis, cells ? 0 : (double)-VOXEL_REACH, cells ? cells : (double)VOXEL_REACH, &walk);
        walk.first[axis] = cells ? 0 : (int64_t)((double)-VOXEL_REACH / walk.side);
        walk.last[axis] = cells ? 0 : -walk.first[axis] - 1;
        speed = MAX(speed, fabs(work->direction[axis]));
    }
    clip(work, 1, (range.low - lattice->corner[1]) / lattice->cell[1] - 1,
         range.low <= range.high ? (range.high - lattice->corner[1]) / lattice->cell[1] + 1 : -INFINITY, &walk);
    if (lattice->cells[0] == 0 && !is_followed_to_its_end(ray, speed)) {
        // Where the ray starts at infinity and the surface's range does not clip it, start within reach of its origin.
        const double reach = LOAM_RAY_REACH / speed;
        walk.start = walk.limit - walk.start > reach && isinf(work->near) ? fmax(walk.start, -reach / 2) : walk.start;
        work->is_cut_short = walk.limit > walk.start + reach;
        walk.limit = fmin(walk.limit, walk.start + reach);
    }
    walk.limit = range.low <= range.high ? walk.limit : -INFINITY;
    return walk;
}

loam_status lm_walk_voxels(query_context *query, const terrain *land, const local_ray *ray, local_hit *hit)
{
    const voxel_lattice *lattice = &land->grid.lattice;
    const double origin[3] = {ray->origin.x, ray->origin.y, ray->origin.z};
    const double direction[3] = {ray->direction.x, ray->direction.y, ray->direction.z};
    ray_cast work = {.query = query, .land = land, .lattice = lattice, .near = ray->near, .far = ray->far, .hit = hit};
    work.samples_columns = direction[0] == 0 && direction[2] == 0 && solid_of(land) && solid_of(land)->has_function;
    for (int32_t axis = 0; axis < 3; axis++) {
        work.origin[axis] = (origin[axis] - lattice->corner[axis]) / lattice->cell[axis];
        work.direction[axis] = direction[axis] / lattice->cell[axis];
    }
    box_walk walk = outermost_walk(&work, ray);
    if (!(walk.start <= walk.limit)) {
        return LOAM_NO_GROUND;
    }
    begin_walk(&work, &walk);
    const loam_status status = walk_chunks(&work, walk, land->levels - 1);
    if (status == LOAM_NO_GROUND && work.is_cut_short && !work.has_passed_pending) {
        hit->distance = walk.limit;
        return LOAM_GAVE_UP;
    }
    return !work.has_passed_pending || status == LOAM_FAILED ? status
           : status == LOAM_EXACT                            ? LOAM_COARSE
                                                             : LOAM_COARSE_MISS;
}
