// A ray from chunk to chunk: a walk down a min/max tree with no stack, after Tevs, Ihrke and Seidel, "Maximum Mipmaps"
// (2008), using every second level.
#include "runtime/ray_path.h"

enum {
    LEVEL_STEP = 2
};

/// Metres by which each node is taken to be taller, far more than rounding can amount to.
#define NODE_PADDING 1e-4

/// Less of a direction than this moves a ray by nothing that a double could show.
#define NEGLIGIBLE 1e-18

static ray_axis make_axis(const grid *shape, int32_t level, int32_t cells, double origin, double direction, double cell)
{
    const bool moves = fabs(direction) >= NEGLIGIBLE;
    const bool endless = shape->domain == LOAM_DOMAIN_ENDLESS;
    return (ray_axis){.origin = origin / cell,
                      .step = moves ? direction / cell : 0,
                      .inverse = moves ? cell / direction : 0,
                      .standstill = moves ? 0 : INFINITY,
                      .first = endless ? -(ENDLESS_REACH >> level) : 0,
                      .end = endless ? ENDLESS_REACH >> level : cells,
                      .forward = direction > 0};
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
static bool start_walk(const terrain *land, ray_path *path, const local_ray *ray, double *start)
{
    const grid cells = level_grid(&land->grid, path->level);
    const grid *shape = &cells;
    const height_range range = unpack_range(land->range);
    path->x =
        make_axis(shape, path->level, shape->cells.x, ray->origin.x - shape->corner.x, ray->direction.x, shape->cell.x);
    path->z =
        make_axis(shape, path->level, shape->cells.z, ray->origin.z - shape->corner.z, ray->direction.z, shape->cell.z);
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

typedef struct tree_reader {
    reader *scope;
    const terrain *land;
    loam_chunk_key region; ///< The last one used, and its slots.
    region_slots *slots;
    bool is_unknown;
} tree_reader;

static inline bool node_range(tree_reader *tree, loam_chunk_key key, height_range *range, loam_error *error)
{
    if (!same_key(region_key_of(key), tree->region)) {
        tree->region = region_key_of(key);
        tree->slots = open_slots_of(tree->land, key);
        // Opening a region means reading it. Without its ranges, that of the whole terrain will do.
        tree->is_unknown = !tree->slots && tree->scope->never_waits;
        if (!tree->slots && !tree->is_unknown && !lm_slots_find(tree->scope, tree->land, key, &tree->slots, error)) {
            return false;
        }
    }
    if (tree->is_unknown) {
        *range = unpack_range(tree->land->range);
        return true;
    }
    const bool is_written = tree->slots && has_slot(tree->slots->written, slot_of(key));
    *range = is_written ? unpack_range(tree->slots->ranges[slot_of(key)]) : lm_slot_range(tree->land, NULL, key);
    return true;
}

// Nodes much larger than the ray's path would only have to be descended.
static int32_t top_shift(const ray_path *path, int32_t levels)
{
    const double cells = MAX(fabs(path->x.step), fabs(path->z.step)) * path->end;
    int32_t shift = CHUNK_SHIFT;
    while (shift + LEVEL_STEP < CHUNK_SHIFT + levels && cells > (double)((int64_t)2 << (shift + LEVEL_STEP))) {
        shift += LEVEL_STEP;
    }
    return shift;
}

// Whether the ray comes within a node's heights before `exit`. If so it is moved there, and `leave` is when it is out.
static inline bool meets_node(ray_path *path, height_range range, double exit, double *leave)
{
    const double at_top = (range.high + NODE_PADDING - path->y) * path->inverse_climb;
    const double at_bottom = (range.low - NODE_PADDING - path->y) * path->inverse_climb;
    const double enter = MAX(path->t, MIN(at_top, at_bottom));
    *leave = MIN(exit, MAX(at_top, at_bottom));
    if (enter > *leave || range.low > range.high) {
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

static loam_status run_walk(tree_reader *tree, ray_path *path, local_hit *hit, loam_error *error)
{
    const bool wraps = tree->land->grid.domain == LOAM_DOMAIN_TORUS;
    const int32_t top = top_shift(path, tree->land->levels - path->level);
    for (int32_t shift = top; shift > 0;) {
        const int64_t bound_x = exit_boundary(&path->x, shift);
        const int64_t bound_z = exit_boundary(&path->z, shift);
        const double exit_x = time_at(&path->x, bound_x) + path->x.standstill;
        const double exit_z = time_at(&path->z, bound_z) + path->z.standstill;
        const double exit = CLAMP(MIN(exit_x, exit_z), path->t, path->end);
        const loam_chunk_key key = {(int32_t)(path->x.cell >> shift), 0, (int32_t)(path->z.cell >> shift),
                                    shift - CHUNK_SHIFT + path->level};
        height_range range;
        double leave = 0;
        if (!node_range(tree, key, &range, error)) {
            return LOAM_FAILED;
        }
        const bool meets = meets_node(path, range, exit, &leave);
        if (meets && shift > CHUNK_SHIFT) {
            advance(&path->x, path->t, bound_x);
            advance(&path->z, path->t, bound_z);
            shift -= LEVEL_STEP;
            continue;
        }
        if (meets) {
            const height_chunk *ground = as_heights(asked_chunk(tree->scope, tree->land, key, error));
            if (!ground || BEST_KERNEL(lm_ray_hits_chunk)(path, ground, leave, hit)) {
                return ground ? LOAM_EXACT : LOAM_FAILED;
            }
        }
        if (exit >= path->end) {
            break;
        }
        path->t = exit;
        shift = exit_x <= exit_z ? leave_node(&path->x, bound_x, &path->z, bound_z, exit, wraps, top)
                                 : leave_node(&path->z, bound_z, &path->x, bound_x, exit, wraps, top);
    }
    return LOAM_NO_GROUND;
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
    hit->distance = (height - ray->origin.y) / ray->direction.y + 0.0;
    return hit->distance >= ray->near && hit->distance <= ray->far ? status
           : status == LOAM_COARSE                                 ? LOAM_COARSE_MISS
                                                                   : LOAM_NO_GROUND;
}

// Where it fails, the hit's distance is how far the ray got.
static loam_status walk_level(reader *scope, const terrain *land, const local_ray *ray, int32_t level, local_hit *hit,
                              loam_error *error)
{
    ray_path path;
    path.t = 0;
    path.known_t = -1;
    path.known_clearance = 0;
    path.level = level;
    double start = 0;
    if (!start_walk(land, &path, ray, &start)) {
        return LOAM_NO_GROUND;
    }
    tree_reader tree = {.scope = scope, .land = land, .region.level = -1};
    const loam_status status = run_walk(&tree, &path, hit, error);
    hit->distance = start + (status == LOAM_EXACT ? hit->distance : path.t);
    return status;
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
    if (fabs(ray->direction.x) < NEGLIGIBLE && fabs(ray->direction.z) < NEGLIGIBLE) {
        return drop_vertically(scope, land, ray, hit, error);
    }
    const loam_status status = walk_level(scope, land, ray, 0, hit, error);
    return status == LOAM_FAILED && scope->never_waits ? walk_coarsely(scope, land, ray, hit, error) : status;
}
