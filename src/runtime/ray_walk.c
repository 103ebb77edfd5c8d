// A ray from tile to tile: a walk down a min/max tree with no stack, after Tevs, Ihrke and Seidel, "Maximum Mipmaps"
// (2008), using every second level.
#include "runtime/cell_batch.h"
#include "runtime/ray_path.h"

enum {
    LEVEL_STEP = 2
};

/// Metres by which each node is taken to be taller, far more than rounding can amount to.
#define NODE_PADDING 1e-4

/// Less of a direction than this moves a ray by nothing that a double could show.
#define NEGLIGIBLE 1e-18

static inline void set_axis(ray_axis *along, double origin, double direction, double cell)
{
    const bool moves = fabs(direction) >= NEGLIGIBLE;
    along->origin = origin / cell;
    along->step = moves ? direction / cell : 0;
    along->inverse = moves ? cell / direction : 0;
    along->standstill = moves ? 0 : INFINITY;
    along->forward = direction > 0;
}

// Narrows [near, far] to where origin + t / inverse lies from low to high. An inverse of 0 stands still.
static void clip_to_slab(double origin, double inverse, double low, double high, double *near, double *far)
{
    if (inverse == 0) {
        *far = origin < low || origin > high ? -INFINITY : *far;
        return;
    }
    const double a = (low - origin) * inverse;
    const double b = (high - origin) * inverse;
    *near = MAX(*near, MIN(a, b));
    *far = MIN(*far, MAX(a, b));
}

static void start_axis(ray_axis *along, double t, bool wraps)
{
    along->origin += along->step * t;
    if (wraps) {
        along->origin = fmod(along->origin, (double)along->end);
        along->origin += along->origin < 0 ? (double)along->end : 0;
    }
    const double inside = CLAMP(along->origin, (double)along->first, (double)(along->end - 1));
    along->cell = floor_to_int(inside);
}

// Clips the ray to the terrain's box and moves its origin there, so that a distant start costs no precision later.
static bool start_walk(const terrain *land, const grid *shape, ray_path *path, const local_ray *ray, double *start)
{
    const height_range range = unpack_range(land->range);
    const int64_t reach = shape->domain == LOAM_DOMAIN_ENDLESS ? ENDLESS_REACH >> path->level : 0;
    set_axis(&path->x, ray->origin.x - shape->corner.x, ray->direction.x, shape->cell.x);
    set_axis(&path->z, ray->origin.z - shape->corner.z, ray->direction.z, shape->cell.z);
    path->x.first = path->z.first = -reach;
    path->x.end = shape->cells.x + reach;
    path->z.end = shape->cells.z + reach;
    const bool climbs = fabs(ray->direction.y) >= NEGLIGIBLE;
    path->climb = climbs ? ray->direction.y : 0;
    path->inverse_climb = climbs ? 1 / ray->direction.y : 1e200;

    double near = ray->near;
    double far = ray->far;
    const double padding = NODE_PADDING + fabs(ray->origin.y) * 1e-14;
    clip_to_slab(ray->origin.y, climbs ? path->inverse_climb : 0, range.low - padding, range.high + padding, &near,
                 &far);
    const bool wraps = shape->domain == LOAM_DOMAIN_TORUS;
    if (!wraps) {
        const ray_axis *x = &path->x;
        const ray_axis *z = &path->z;
        clip_to_slab(x->origin, x->inverse, (double)x->first - EDGE_SLACK, (double)x->end + EDGE_SLACK, &near, &far);
        clip_to_slab(z->origin, z->inverse, (double)z->first - EDGE_SLACK, (double)z->end + EDGE_SLACK, &near, &far);
    }
    if (!(near <= far) || !isfinite(near) || range.low > range.high) {
        return false;
    }
    path->end = far - near;
    if (shape->domain != LOAM_DOMAIN_BOUNDED) {
        path->end = MIN(path->end, (LOAM_RAY_REACH >> path->level) / MAX(fabs(path->x.step), fabs(path->z.step)));
    }
    if (!isfinite(path->x.origin + path->x.step * near) || !isfinite(path->z.origin + path->z.step * near)) {
        return false;
    }
    start_axis(&path->x, near, wraps);
    start_axis(&path->z, near, wraps);
    path->y = ray->origin.y + path->climb * near;
    *start = near;
    return true;
}

// The index of the boundary through which the ray leaves the node of 2^shift cells.
static inline int64_t exit_boundary(const ray_axis *along, int32_t shift)
{
    const int64_t boundary = ((along->cell >> shift) + along->forward) * ((int64_t)1 << shift);
    return MIN(boundary, along->end);
}

// Moves to the ray's cell at time t: never backwards and never out of the node, whatever rounding says.
static inline void advance(ray_axis *along, double t, int64_t boundary)
{
    const int64_t cell = floor_to_int(along->origin + along->step * t);
    const int64_t least = along->forward ? along->cell : boundary;
    const int64_t most = along->forward ? boundary - 1 : along->cell;
    along->cell = CLAMP(cell, least, most);
}

// Steps over a boundary. False where that leaves the terrain.
static inline bool cross(ray_axis *along, int64_t boundary, bool wraps)
{
    along->cell = boundary - 1 + along->forward;
    if (along->cell >= along->first && along->cell < along->end) {
        return true;
    }
    const int64_t period = along->forward ? -along->end : along->end;
    along->cell += period;
    along->origin += (double)period;
    return wraps;
}

static bool node_range(const tree_reader *tree, loam_chunk_key key, height_range *range)
{
    region_slots *slots = open_slots_of(tree->land, key);
    if (!slots && !tree->is_hasty && !lm_slots_find(tree->scope, tree->land, key, &slots, tree->error)) {
        return false;
    }
    *range = !slots && tree->is_hasty ? unpack_range(tree->land->range) : lm_slot_range(tree->land, slots, key);
    return true;
}

// Nodes much larger than the ray's path would only have to be descended.
static int32_t top_shift(const ray_path *path, int32_t levels)
{
    const double cells = MAX(fabs(path->x.step), fabs(path->z.step)) * path->end;
    int32_t shift = TILE_SHIFT;
    while (shift + LEVEL_STEP < CHUNK_SHIFT + levels && cells > (double)((int64_t)2 << (shift + LEVEL_STEP))) {
        shift += LEVEL_STEP;
    }
    return shift;
}

// Whether the ray comes within a node's heights before `exit`. If so it is moved there.
static inline bool meets_node(ray_path *path, height_range range, double exit)
{
    const double at_top = (range.high + NODE_PADDING - path->y) * path->inverse_climb;
    const double at_bottom = (range.low - NODE_PADDING - path->y) * path->inverse_climb;
    const double enter = MAX(path->t, MIN(at_top, at_bottom));
    if (enter > MIN(exit, MAX(at_top, at_bottom)) || range.low > range.high) {
        return false;
    }
    path->t = enter;
    return true;
}

// Moves into the next node, and returns the shift of the largest that starts there, or 0 off the terrain.
static inline int32_t leave_node(ray_axis *across, int64_t boundary, ray_axis *other, int64_t other_boundary, double t,
                                 bool wraps, int32_t top)
{
    advance(other, t, other_boundary);
    if (!cross(across, boundary, wraps)) {
        return 0;
    }
    return boundary == across->end ? top : __builtin_ctzll((uint64_t)boundary | (uint64_t)1 << top) & -LEVEL_STEP;
}

static inline double exit_time(const ray_axis *along, int32_t shift)
{
    return time_at(along, exit_boundary(along, shift)) + along->standstill;
}

static void leave(const terrain *land, ray_walk *walk)
{
    ray_path *path = &walk->path;
    if (walk->exit >= path->end) {
        walk->shift = 0;
        return;
    }
    const bool wraps = land->grid.domain == LOAM_DOMAIN_TORUS;
    const int64_t bound_x = exit_boundary(&path->x, walk->shift), bound_z = exit_boundary(&path->z, walk->shift);
    path->t = walk->exit;
    walk->shift = exit_time(&path->x, walk->shift) <= exit_time(&path->z, walk->shift)
                      ? leave_node(&path->x, bound_x, &path->z, bound_z, path->t, wraps, walk->top)
                      : leave_node(&path->z, bound_z, &path->x, bound_x, path->t, wraps, walk->top);
}

// Goes on to the next tile that the ray may touch. False at the end, or where the walk has failed.
static inline bool find_tile(const tree_reader *tree, ray_walk *walk)
{
    ray_path *path = &walk->path;
    while (walk->shift > 0) {
        const int32_t shift = walk->shift;
        const double exit_x = exit_time(&path->x, shift), exit_z = exit_time(&path->z, shift);
        walk->exit = CLAMP(MIN(exit_x, exit_z), path->t, path->end);
        if (shift == TILE_SHIFT) {
            return true;
        }
        const loam_chunk_key key = {(int32_t)(path->x.cell >> shift), 0, (int32_t)(path->z.cell >> shift),
                                    shift - CHUNK_SHIFT + path->level};
        height_range range;
        if (!node_range(tree, key, &range)) {
            walk->status = LOAM_FAILED;
            return false;
        }
        if (meets_node(path, range, walk->exit)) {
            advance(&path->x, path->t, exit_boundary(&path->x, shift));
            advance(&path->z, path->t, exit_boundary(&path->z, shift));
            walk->shift -= LEVEL_STEP;
        } else {
            leave(tree->land, walk);
        }
    }
    return false;
}

// Finds a walk's first tile, if it has one. `shape` is the level's.
static inline bool begin_walk(const tree_reader *tree, const local_ray *ray, const grid *shape, int32_t level,
                              ray_walk *walk)
{
    ray_path *path = &walk->path;
    path->t = path->known_clearance = walk->start = 0;
    path->known_t = -1;
    path->level = level;
    walk->status = LOAM_NO_GROUND;
    if (!start_walk(tree->land, shape, path, ray, &walk->start)) {
        return false;
    }
    walk->shift = walk->top = top_shift(path, tree->land->levels - level);
    return find_tile(tree, walk);
}

// After a search: whether the walk goes on, in another tile.
static inline bool walk_on(const tree_reader *tree, ray_walk *walk)
{
    if (walk->status != LOAM_NO_GROUND) {
        return false;
    }
    leave(tree->land, walk);
    return find_tile(tree, walk);
}

// Where it has failed, the hit's distance is how far the ray got.
static inline loam_status end_walk(const ray_walk *walk, local_hit *hit)
{
    if (walk->status == LOAM_EXACT) {
        hit->place = walk->hit.place;
    }
    hit->distance = walk->start + (walk->status == LOAM_EXACT ? walk->hit.distance : walk->path.t);
    return walk->status;
}

static inline bool is_vertical(const local_ray *ray)
{
    return fabs(ray->direction.x) < NEGLIGIBLE && fabs(ray->direction.z) < NEGLIGIBLE;
}

// For a vertical ray over ground of that height.
static inline bool drops_within_range(const local_ray *ray, double height, local_hit *hit)
{
    hit->distance = (height - ray->origin.y) / ray->direction.y + 0.0;
    return hit->distance >= ray->near && hit->distance <= ray->far;
}

// Straight up or down there is one place to look, and it is found exactly as a height query finds it.
static loam_status drop_vertically(reader *scope, const terrain *land, const local_ray *ray, local_hit *hit,
                                   loam_error *error)
{
    if (!locate_cell(&land->grid, ray->origin.x, ray->origin.z, false, &hit->place)) {
        return LOAM_NO_GROUND;
    }
    const loam_status status = lm_surface_resolve(scope, land, &hit->place, error);
    if (status == LOAM_NO_GROUND || status == LOAM_FAILED) {
        return status;
    }
    const double height = height_in_cell(cell_heights(&hit->place), hit->place.u, hit->place.v);
    return drops_within_range(ray, height, hit) ? status : status == LOAM_COARSE ? LOAM_COARSE_MISS : LOAM_NO_GROUND;
}

static loam_status walk_level(reader *scope, const terrain *land, const local_ray *ray, int32_t level, local_hit *hit,
                              loam_error *error)
{
    const tree_reader tree = {land, scope, scope->never_waits, error};
    const grid shape = level_grid(&land->grid, level);
    ray_walk walk;
    for (bool more = begin_walk(&tree, ray, &shape, level, &walk); more; more = walk_on(&tree, &walk)) {
        BEST_KERNEL(lm_search_tile)(&tree, &walk);
    }
    return end_walk(&walk, hit);
}

// Where one level ends, the next may stand higher, and the ray would pass under it through the gap. This looks at the
// ray's start on a level, and fails where that is not in memory.
static loam_status look_for_step(const terrain *land, const local_ray *ray, int32_t level, local_hit *hit,
                                 loam_error *error)
{
    const grid shape = level_grid(&land->grid, level);
    const loam_vec3 point = vec3_add(ray->origin, vec3_scale(ray->direction, ray->near + 1e-6));
    if (!locate_cell(&shape, point.x, point.z, true, &hit->place)) {
        return LOAM_NO_GROUND;
    }
    hit->place.level = level;
    hit->place.ground = as_heights(lm_resident_chunk(land, chunk_of_cell(&hit->place), error));
    if (!hit->place.ground) {
        return LOAM_FAILED;
    }
    return point.y < height_in_cell(cell_heights(&hit->place), hit->place.u, hit->place.v) ? LOAM_EXACT
                                                                                           : LOAM_NO_GROUND;
}

// Carries on from where full detail ran out, on ever coarser levels.
static loam_status walk_coarsely(reader *scope, const terrain *land, const local_ray *ray, local_hit *hit,
                                 loam_error *error)
{
    local_ray rest = *ray;
    loam_status status = LOAM_FAILED;
    for (int32_t level = 1; status == LOAM_FAILED && level < land->levels; level++) {
        rest.near = hit->distance;
        status = rest.near > ray->near ? look_for_step(land, &rest, level, hit, error) : LOAM_NO_GROUND;
        if (status == LOAM_NO_GROUND) {
            status = walk_level(scope, land, &rest, level, hit, error);
        }
    }
    return status == LOAM_EXACT ? LOAM_COARSE : status == LOAM_NO_GROUND ? LOAM_COARSE_MISS : status;
}

loam_status lm_walk_ray(reader *scope, const terrain *land, const local_ray *ray, local_hit *hit, loam_error *error)
{
    if (is_vertical(ray)) {
        return drop_vertically(scope, land, ray, hit, error);
    }
    const loam_status status = walk_level(scope, land, ray, 0, hit, error);
    return status == LOAM_FAILED && scope->never_waits ? walk_coarsely(scope, land, ray, hit, error) : status;
}

// These two are for the rays with the given indices.
static void drop_together(const terrain *land, const local_ray *rays, const int32_t *indices, int32_t count,
                          local_hit *hits, loam_status *statuses)
{
    loam_vec2 points[MOST_WALKS] = {0};
    found_cells found;
    for (int32_t i = 0; i < count; i++) {
        points[i] = (loam_vec2){rays[indices[i]].origin.x, rays[indices[i]].origin.z};
    }
    BEST_KERNEL(lm_find_cells)(land, (loam_vec3){0}, points, (size_t)count, &found);
    for (int32_t i = 0; i < count; i++) {
        local_hit *hit = &hits[indices[i]];
        hit->place = found_place(&found, (size_t)i);
        statuses[indices[i]] = !found.grounds[i] ? LOAM_FAILED
                               : drops_within_range(&rays[indices[i]], found.heights[i], hit)
                                   ? LOAM_EXACT
                                   : LOAM_NO_GROUND;
    }
}

static void walk_together(const terrain *land, const local_ray *rays, const int32_t *indices, int32_t count,
                          local_hit *hits, loam_status *statuses)
{
    const tree_reader tree = {.land = land, .is_hasty = true};
    ray_walk walks[MOST_WALKS], *going[MOST_WALKS];
    int32_t going_count = 0;
    for (int32_t i = 0; i < count; i++) {
        going[going_count] = &walks[i];
        going_count += begin_walk(&tree, &rays[indices[i]], &land->grid, 0, &walks[i]);
    }
    while (going_count > 0) {
        BEST_KERNEL(lm_search_tiles)(&tree, going, going_count);
        const int32_t searched = going_count;
        going_count = 0;
        for (int32_t i = 0; i < searched; i++) {
            going[going_count] = going[i];
            going_count += walk_on(&tree, going[i]);
        }
    }
    for (int32_t i = 0; i < count; i++) {
        statuses[indices[i]] = end_walk(&walks[i], &hits[indices[i]]);
    }
}

void lm_walk_rays(const terrain *land, const local_ray *rays, int32_t count, local_hit *hits, loam_status *statuses)
{
    int32_t indices[2][MOST_WALKS], counts[2] = {0, 0};
    for (int32_t i = 0; i < count; i++) {
        const bool drops = is_vertical(&rays[i]);
        indices[drops][counts[drops]++] = i;
    }
    if (counts[0] > 0) {
        walk_together(land, rays, indices[0], counts[0], hits, statuses);
    }
    if (counts[1] > 0) {
        drop_together(land, rays, indices[1], counts[1], hits, statuses);
    }
}
