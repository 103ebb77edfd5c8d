// A ray in the space of a heightfield's grid, clipped to the terrain's box. Along x and z it is measured in cells, and
// a `duo` holds those two coordinates.
#pragma once

#include "base/simd.h"
#include "heightfield/raycast/heightfield_raycast.h"

/// Metres added above and below each node's height range, far more than any rounding error.
#define NODE_PADDING 1e-4

/// What all rays share about one level of a terrain.
typedef struct ray_ground {
    duo corner, cell;
    duo first, end; ///< The range of its cells' indices.
    height_range range;
    int32_t level; ///< Above 0, holes are not seen.
    loam_domain domain;
    const tree_reader *tree;
    const terrain *land;
} ray_ground;

/// A ray's state. A "time" is a distance along the ray in metres, from where it enters the terrain's box.
typedef struct ray_path {
    duo origin, step, inverse; ///< The position at time 0, the cells moved in a metre, and its reciprocal.
    duo infinite_if_still;     ///< Added to exit times: infinite along an axis where the ray does not move, else 0.
    duo cell;                  ///< A cell in the current node. It is exact along an axis where the ray does not move.
    double y, climb, inverse_climb;  ///< The height at time 0, its change in a metre, and the reciprocal.
    double t, end;                   ///< The current time and the last.
    double start;                    ///< The ray's distance at time 0.
    double known_t, known_clearance; ///< When the ray left the last cell tested, and its height over the ground then.
    bool is_cut_short;               ///< The ray is given up at `end`, before the end of its range.
} ray_path;

static inline ray_ground ground_for_rays(const tree_reader *tree, int32_t level)
{
    const terrain *land = tree->land;
    const grid *shape = &land->grid;
    grid coarse;
    if (level > 0) {
        coarse = level_grid(shape, level);
        shape = &coarse;
    }
    const double reach = shape->domain == LOAM_DOMAIN_ENDLESS ? (double)(ENDLESS_REACH >> level) : 0;
    return (ray_ground){.corner = {shape->corner.x, shape->corner.z},
                        .cell = {shape->cell.x, shape->cell.z},
                        .first = duo_all(0 - reach),
                        .end = (duo){shape->cells.x, shape->cells.z} + reach,
                        .range = unpack_range(land->range),
                        .level = level,
                        .domain = shape->domain,
                        .tree = tree,
                        .land = land};
}

static inline duo times_at(const ray_path *path, duo boundaries)
{
    return (boundaries - path->origin) * path->inverse;
}

static inline double cells_a_metre(const ray_path *path)
{
    const duo speed = duo_abs(path->step);
    return MAX(speed[0], speed[1]);
}

static inline void set_path_direction(const ray_ground *ground, const local_ray *ray, ray_path *path)
{
    const duo direction = {ray->direction.x, ray->direction.z}, zero = {0, 0};
    const duo_mask moves = (duo_mask)(duo_abs(direction) >= NEGLIGIBLE);
    path->origin = ((duo){ray->origin.x, ray->origin.z} - ground->corner) / ground->cell;
    path->step = duo_select(moves, direction / ground->cell, zero);
    path->inverse = duo_select(moves, ground->cell / direction, zero);
    path->infinite_if_still = duo_select(moves, zero, duo_all(INFINITY));
    const bool climbs = fabs(ray->direction.y) >= NEGLIGIBLE;
    path->y = ray->origin.y;
    path->climb = climbs ? ray->direction.y : 0;
    path->inverse_climb = climbs ? 1 / ray->direction.y : 1e200;
}

// This and clip_to_sides narrow [near, far] to where the ray is within the terrain's box, and return false where it
// never is.
static inline bool clip_to_heights(const ray_ground *ground, const ray_path *path, double *near, double *far)
{
    const double padding = NODE_PADDING + fabs(path->y) * 1e-14;
    const double low = ground->range.low - padding, high = ground->range.high + padding;
    if (path->climb == 0) {
        return path->y >= low && path->y <= high;
    }
    const double at_bottom = (low - path->y) * path->inverse_climb, at_top = (high - path->y) * path->inverse_climb;
    const double enter = MIN(at_bottom, at_top), exit = MAX(at_bottom, at_top);
    *near = MAX(*near, enter);
    *far = MIN(*far, exit);
    return ground->range.low <= ground->range.high && *near <= *far;
}

static inline bool clip_to_sides(const ray_ground *ground, const ray_path *path, double *near, double *far)
{
    const duo low = ground->first - EDGE_SLACK, high = ground->end + EDGE_SLACK;
    const duo at_low = times_at(path, low), at_high = times_at(path, high);
    const duo enters = duo_min(at_low, at_high) - path->infinite_if_still;
    const duo exits = duo_max(at_low, at_high) + path->infinite_if_still;
    const double enter = MAX(enters[0], enters[1]), exit = MIN(exits[0], exits[1]);
    *near = MAX(*near, enter);
    *far = MIN(*far, exit);
    const duo outside = duo_max(low - path->origin, path->origin - high);
    return !duo_any((duo_mask)(duo_min(outside, path->infinite_if_still) > 0)) && *near <= *far;
}

/// Clips the ray to the terrain's box, and moves its origin to where it enters, so that a distant start costs no
/// precision later. False where it misses the box.
VECTOR_FUNCTION bool start_path(const ray_ground *ground, const local_ray *ray, ray_path *path)
{
    path->t = path->start = path->known_clearance = 0;
    path->known_t = -1;
    set_path_direction(ground, ray, path);
    const bool wraps = ground->domain == LOAM_DOMAIN_TORUS;
    double near = ray->near, far = ray->far;
    if (!clip_to_heights(ground, path, &near, &far) || !(wraps || clip_to_sides(ground, path, &near, &far))) {
        return false;
    }
    duo origin = path->origin + path->step * near;
    if (duo_any(~(duo_mask)(duo_abs(origin) < INFINITY))) {
        return false;
    }
    path->end = far - near;
    path->is_cut_short = false;
    if (ground->domain != LOAM_DOMAIN_BOUNDED) {
        const double finest_cells = cells_a_metre(path) * (double)((int64_t)1 << ground->level);
        path->is_cut_short = path->end * finest_cells > LOAM_RAY_REACH && !is_followed_to_its_end(ray, finest_cells);
        path->end = path->is_cut_short ? LOAM_RAY_REACH / finest_cells : path->end;
    }
    if (wraps) {
        origin = (duo){fmod(origin[0], ground->end[0]), fmod(origin[1], ground->end[1])};
        origin += duo_select((duo_mask)(origin < 0), ground->end, duo_all(0));
    }
    path->origin = origin;
    path->cell = duo_floor(duo_min(duo_max(origin, ground->first), ground->end - 1));
    path->y += path->climb * near;
    path->start = near;
    return true;
}
