// A walk down a min/max tree with no stack, after Tevs, Ihrke and Seidel, "Maximum Mipmaps" (2008), using every second
// level. Within a cell the ray's height over the ground is linear on each triangle, and a hit is where it changes sign.
// That height is carried from one cell to the next, so that no ray can slip between two of them.
#include "runtime/ray_walk.h"

enum {
    LEVEL_STEP = 2
};

/// Metres by which each node is taken to be taller, far more than rounding can amount to.
#define NODE_PADDING 1e-4

/// Less of a direction than this moves a ray by nothing that a double could show.
#define NEGLIGIBLE 1e-18

/// The ray along x or z, measured in cells.
typedef struct axis {
    double origin, step, inverse;
    double standstill; ///< Infinite where the ray does not move along this axis, else 0.
    int64_t cell;
    int64_t first, end; ///< The terrain's cells.
    int64_t forward;    ///< 1 or 0.
} axis;

typedef struct walk {
    reader *scope;
    const terrain *land;
    axis x, z;
    double y, climb, inverse_climb;
    double t, end;
    double known_t, known_clearance; ///< Where the last cell was left, and how far over its ground.
    const height_chunk *ground;
    loam_chunk_key ground_key;
} walk;

static axis make_axis(const grid *shape, int32_t cells, double origin, double direction, double cell)
{
    const bool moves = fabs(direction) >= NEGLIGIBLE;
    const bool endless = shape->domain == LOAM_DOMAIN_ENDLESS;
    return (axis){.origin = origin / cell,
                  .step = moves ? direction / cell : 0,
                  .inverse = moves ? cell / direction : 0,
                  .standstill = moves ? 0 : INFINITY,
                  .first = endless ? -ENDLESS_REACH : 0,
                  .end = endless ? ENDLESS_REACH : cells,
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

static void start_axis(axis *along, double t, bool wraps)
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
static bool start_walk(walk *path, const local_ray *ray, double *start)
{
    const grid *shape = &path->land->grid;
    const height_range range = unpack_range(path->land->range);
    path->x = make_axis(shape, shape->cells.x, ray->origin.x - shape->corner.x, ray->direction.x, shape->cell.x);
    path->z = make_axis(shape, shape->cells.z, ray->origin.z - shape->corner.z, ray->direction.z, shape->cell.z);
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
        const axis *x = &path->x;
        const axis *z = &path->z;
        clip_to_slab(x->origin, x->inverse, (double)x->first - EDGE_SLACK, (double)x->end + EDGE_SLACK, &near, &far);
        clip_to_slab(z->origin, z->inverse, (double)z->first - EDGE_SLACK, (double)z->end + EDGE_SLACK, &near, &far);
    }
    if (!(near <= far) || !isfinite(near) || range.low > range.high) {
        return false;
    }
    path->end = far - near;
    if (shape->domain != LOAM_DOMAIN_BOUNDED) {
        path->end = MIN(path->end, LOAM_RAY_REACH / MAX(fabs(path->x.step), fabs(path->z.step)));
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
static inline int64_t exit_boundary(const axis *along, int32_t shift)
{
    const int64_t boundary = ((along->cell >> shift) + along->forward) * ((int64_t)1 << shift);
    return MIN(boundary, along->end);
}

static inline double time_at(const axis *along, int64_t boundary)
{
    return ((double)boundary - along->origin) * along->inverse + along->standstill;
}

// Moves to the ray's cell at time t: never backwards and never out of the node, whatever rounding says.
static inline void advance(axis *along, double t, int64_t boundary)
{
    const int64_t cell = floor_to_int(along->origin + along->step * t);
    const int64_t least = along->forward ? along->cell : boundary;
    const int64_t most = along->forward ? boundary - 1 : along->cell;
    along->cell = CLAMP(cell, least, most);
}

// Steps over a boundary. False where that leaves the terrain.
static inline bool cross(axis *along, int64_t boundary, bool wraps)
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

static inline bool enter_chunk(walk *path, loam_error *error)
{
    const loam_chunk_key key = chunk_of_cell(path->x.cell, path->z.cell);
    if (!path->ground || key.x != path->ground_key.x || key.z != path->ground_key.z) {
        path->ground = as_heights(terrain_chunk(path->scope, path->land, key, error));
        path->ground_key = key;
    }
    return path->ground != NULL;
}

static bool upper_range(walk *path, int32_t shift, height_range *range, loam_error *error)
{
    const loam_chunk_key key = {(int32_t)(path->x.cell >> shift), 0, (int32_t)(path->z.cell >> shift),
                                shift - CHUNK_SHIFT};
    region_slots *slots = open_slots_of(path->land, key);
    if (slots && has_slot(slots->written, slot_of(key))) {
        *range = unpack_range(slots->ranges[slot_of(key)]);
        return true;
    }
    if (!lm_slots_find(path->scope, path->land, key, &slots, error)) {
        return false;
    }
    *range = lm_slot_range(path->land, slots, key);
    return true;
}

static inline bool node_range(walk *path, int32_t shift, height_range *range, loam_error *error)
{
    if (shift >= CHUNK_SHIFT) {
        return upper_range(path, shift, range, error);
    }
    if (!enter_chunk(path, error)) {
        return false;
    }
    const int64_t x = (path->x.cell & (CHUNK_CELLS - 1)) >> shift;
    const int64_t z = (path->z.cell & (CHUNK_CELLS - 1)) >> shift;
    const height_range *blocks = shift == LARGE_BLOCK_SHIFT ? path->ground->large_blocks : path->ground->small_blocks;
    *range = blocks[(z << (CHUNK_SHIFT - shift)) + x];
    return true;
}

typedef struct probe {
    double t, u, v;
    double clearance; ///< The ray's height over the ground.
} probe;

static inline probe probe_cell(const walk *path, const float *cell, double t)
{
    const double u = path->x.origin - (double)path->x.cell + path->x.step * t;
    const double v = path->z.origin - (double)path->z.cell + path->z.step * t;
    return (probe){t, u, v, path->y + path->climb * t - height_in_cell(cell, u, v)};
}

static inline bool find_crossing(const walk *path, probe from, probe to, local_hit *hit)
{
    if ((from.clearance > 0 && to.clearance > 0) || (from.clearance < 0 && to.clearance < 0)) {
        return false;
    }
    const double share = from.clearance == 0 ? 0 : from.clearance / (from.clearance - to.clearance);
    hit->distance = from.t + (to.t - from.t) * share;
    hit->place = (cell_place){path->ground, path->x.cell, path->z.cell, from.u + (to.u - from.u) * share,
                              from.v + (to.v - from.v) * share};
    return true;
}

static inline bool hits_cell(walk *path, double exit, local_hit *hit)
{
    const int32_t index = index_in_chunk(path->x.cell, path->z.cell);
    if (cell_is_hole(path->ground, index)) {
        path->known_t = -1;
        return false;
    }
    const float *cell = path->ground->heights + index;
    probe from = probe_cell(path, cell, path->t);
    const probe to = probe_cell(path, cell, exit);
    if (path->known_t == path->t) {
        from.clearance = path->known_clearance;
    }
    path->known_t = exit;
    path->known_clearance = to.clearance;

    // Where the diagonal is not crossed, the middle falls on one of the ends.
    const double before = from.u + from.v - 1;
    const double after = to.u + to.v - 1;
    const double share = before * after < 0 ? before / (before - after) : 1;
    const probe middle = probe_cell(path, cell, from.t + (exit - from.t) * share);
    if (MIN(MIN(from.clearance, to.clearance), middle.clearance) > 0) {
        return false;
    }
    return find_crossing(path, from, middle, hit) || find_crossing(path, middle, to, hit);
}

// Nodes much larger than the ray's path would only have to be descended.
static int32_t top_shift(const walk *path)
{
    const double cells = MAX(fabs(path->x.step), fabs(path->z.step)) * path->end;
    int32_t shift = CHUNK_SHIFT;
    while (shift + LEVEL_STEP < CHUNK_SHIFT + path->land->levels &&
           cells > (double)((int64_t)2 << (shift + LEVEL_STEP))) {
        shift += LEVEL_STEP;
    }
    return shift;
}

// Where the ray comes within the node's heights before `exit`, moves it there.
static inline bool meets_node(walk *path, height_range range, double exit, int64_t bound_x, int64_t bound_z)
{
    const double at_top = (range.high + NODE_PADDING - path->y) * path->inverse_climb;
    const double at_bottom = (range.low - NODE_PADDING - path->y) * path->inverse_climb;
    const double enter = MAX(path->t, MIN(at_top, at_bottom));
    if (enter > MIN(exit, MAX(at_top, at_bottom)) || range.low > range.high) {
        return false;
    }
    path->t = enter;
    advance(&path->x, enter, bound_x);
    advance(&path->z, enter, bound_z);
    return true;
}

static loam_status run_walk(walk *path, local_hit *hit, loam_error *error)
{
    const bool wraps = path->land->grid.domain == LOAM_DOMAIN_TORUS;
    const int32_t top = top_shift(path);
    for (int32_t shift = top;;) {
        const int64_t bound_x = exit_boundary(&path->x, shift);
        const int64_t bound_z = exit_boundary(&path->z, shift);
        const double exit_x = time_at(&path->x, bound_x);
        const double exit_z = time_at(&path->z, bound_z);
        const double exit = CLAMP(MIN(exit_x, exit_z), path->t, path->end);
        height_range range;
        if (shift == 0) {
            if (hits_cell(path, exit, hit)) {
                return LOAM_EXACT;
            }
        } else if (!node_range(path, shift, &range, error)) {
            return LOAM_FAILED;
        } else if (meets_node(path, range, exit, bound_x, bound_z)) {
            shift -= LEVEL_STEP;
            continue;
        }
        if (exit >= path->end) {
            return LOAM_NO_GROUND;
        }
        path->t = exit;
        const bool leaves_by_x = exit_x <= exit_z;
        const int64_t boundary = leaves_by_x ? bound_x : bound_z;
        if (leaves_by_x) {
            advance(&path->z, exit, bound_z);
        } else {
            advance(&path->x, exit, bound_x);
        }
        if (!(leaves_by_x ? cross(&path->x, bound_x, wraps) : cross(&path->z, bound_z, wraps))) {
            return LOAM_NO_GROUND;
        }
        // Go up to the largest node that starts at this boundary. A torus's seam starts them all.
        const bool at_seam = boundary == (leaves_by_x ? path->x.end : path->z.end);
        shift = at_seam ? top : __builtin_ctzll((uint64_t)boundary | (uint64_t)1 << top) & -LEVEL_STEP;
    }
}

// Straight up or down there is one place to look, and it is found exactly as a height query finds it.
static loam_status drop_vertically(reader *scope, const terrain *land, const local_ray *ray, local_hit *hit,
                                   loam_error *error)
{
    if (!locate_cell(&land->grid, ray->origin.x, ray->origin.z, false, &hit->place)) {
        return LOAM_NO_GROUND;
    }
    const loam_status status = lm_surface_resolve(scope, land, &hit->place, error);
    if (status != LOAM_EXACT) {
        return status;
    }
    const double height = height_in_cell(cell_heights(&hit->place), hit->place.u, hit->place.v);
    hit->distance = (height - ray->origin.y) / ray->direction.y + 0.0;
    return hit->distance >= ray->near && hit->distance <= ray->far ? LOAM_EXACT : LOAM_NO_GROUND;
}

loam_status lm_walk_ray(reader *scope, const terrain *land, const local_ray *ray, local_hit *hit, loam_error *error)
{
    if (fabs(ray->direction.x) < NEGLIGIBLE && fabs(ray->direction.z) < NEGLIGIBLE) {
        return drop_vertically(scope, land, ray, hit, error);
    }
    walk path = {.scope = scope, .land = land, .known_t = -1};
    double start = 0;
    if (!start_walk(&path, ray, &start)) {
        return LOAM_NO_GROUND;
    }
    const loam_status status = run_walk(&path, hit, error);
    if (status == LOAM_EXACT) {
        hit->distance += start;
    }
    return status;
}
