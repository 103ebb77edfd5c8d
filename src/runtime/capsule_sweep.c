// Sweeping a capsule over the ground, by conservative advancement against each triangle near its way.
#include <loam/motion.h>

#include "base/nearest.h"
#include "runtime/asking.h"
#include "runtime/voxel_surface.h"

/// Metres of gap that count as touching.
#define TOUCH 1e-7

enum {
    WIDEST_SHAPE = 1024,
    /// The way is searched a few cells at a time, so that a long one ends at its first contact.
    CELLS_IN_A_LEG = 4,
    MOST_ADVANCES = 48
};

/// All is terrain-local.
typedef struct sweeping {
    asking *ask;
    const terrain *land;
    loam_segment axis;
    double radius;
    loam_vec3 motion;
    int32_t level; ///< Above 0 while a leg is tried on coarser ground.
    bool *is_coarse;
    grid shape;         ///< Of that level.
    loam_contact first; ///< Its fraction is the limit of the search, even before there is a contact.
} sweeping;

static loam_contact no_contact(loam_status status)
{
    return (loam_contact){
        .status = status, .fraction = NAN, .depth = NAN, .point = {NAN, NAN, NAN}, .normal = {NAN, NAN, NAN}};
}

static loam_segment axis_at(const sweeping *work, double fraction)
{
    const loam_vec3 shift = vec3_scale(work->motion, fraction);
    return (loam_segment){vec3_add(work->axis.from, shift), vec3_add(work->axis.to, shift)};
}

// The gap between convex shapes is a convex function of time. Following its tangent to zero therefore never passes the
// contact, and once the gap stops closing there is none.
static void meet_triangle(void *context, const loam_vec3 corners[3])
{
    sweeping *work = context;
    double fraction = 0;
    for (int32_t i = 0; i < MOST_ADVANCES && fraction <= work->first.fraction; i++) {
        const nearest_pair pair = lm_nearest_to_triangle(axis_at(work, fraction), corners);
        const double distance = sqrt(pair.square);
        const loam_vec3 normal = vec3_normalise(distance > 1e-10 ? vec3_subtract(pair.on_segment, pair.on_triangle)
                                                                 : vec3_cross(vec3_subtract(corners[1], corners[0]),
                                                                              vec3_subtract(corners[2], corners[0])));
        const double gap = distance - work->radius;
        const double closing = -vec3_dot(normal, work->motion);
        const double depth = fraction == 0 && gap < -TOUCH ? -gap : 0;
        if (depth > 0 || (gap <= TOUCH && closing > 0)) {
            if (depth >= work->first.depth) {
                work->first = (loam_contact){LOAM_EXACT, {work->land->id}, fraction, depth, pair.on_triangle, normal};
            }
            return;
        }
        if (closing <= 0) {
            return;
        }
        fraction += gap / closing;
    }
}

static bool meet_cell(sweeping *work, int64_t x, int64_t z, const loam_box *reach)
{
    const grid *shape = &work->shape;
    const bool wraps = shape->domain == LOAM_DOMAIN_TORUS;
    const cell_place place = {.x = wraps ? wrap_index(x, shape->cells.x) : x,
                              .z = wraps ? wrap_index(z, shape->cells.z) : z,
                              .level = work->level};
    const height_chunk *ground =
        as_heights(asked_chunk(&work->ask->scope, work->land, chunk_of_cell(&place), &work->ask->error));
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
        above += corners[i].y > reach->max.y;
        below += corners[i].y < reach->min.y;
    }
    if (above < 4 && below < 4) {
        meet_triangle(work, (loam_vec3[]){corners[0], corners[2], corners[1]});
        meet_triangle(work, (loam_vec3[]){corners[3], corners[1], corners[2]});
    }
    return true;
}

static loam_box reach_of_leg(const sweeping *work, double start, double end)
{
    const loam_segment first = axis_at(work, start), last = axis_at(work, end);
    const loam_vec3 points[] = {first.from, first.to, last.from, last.to};
    loam_box box = {first.from, first.from};
    for (const loam_vec3 *point = points; point < points + 4; point++) {
        box.min = (loam_vec3){MIN(box.min.x, point->x), MIN(box.min.y, point->y), MIN(box.min.z, point->z)};
        box.max = (loam_vec3){MAX(box.max.x, point->x), MAX(box.max.y, point->y), MAX(box.max.z, point->z)};
    }
    const loam_vec3 margin = {work->radius + TOUCH, work->radius + TOUCH, work->radius + TOUCH};
    return (loam_box){vec3_subtract(box.min, margin), vec3_add(box.max, margin)};
}

static bool meet_leg(sweeping *work, loam_box reach)
{
    const grid *shape = &work->shape;
    const height_range range = unpack_range(work->land->range);
    const bool is_bounded = shape->domain == LOAM_DOMAIN_BOUNDED;
    const double edge = (double)(ENDLESS_REACH - CHUNK_CELLS);
    const double first_x = fmax((reach.min.x - shape->corner.x) / shape->cell.x, is_bounded ? 0 : -edge);
    const double first_z = fmax((reach.min.z - shape->corner.z) / shape->cell.z, is_bounded ? 0 : -edge);
    const double end_x = fmin((reach.max.x - shape->corner.x) / shape->cell.x, is_bounded ? shape->cells.x : edge);
    const double end_z = fmin((reach.max.z - shape->corner.z) / shape->cell.z, is_bounded ? shape->cells.z : edge);
    if (reach.min.y > range.high || reach.max.y < range.low || first_x >= end_x || first_z >= end_z) {
        return true;
    }
    for (int64_t z = floor_to_int(first_z); (double)z < end_z; z++) {
        for (int64_t x = floor_to_int(first_x); (double)x < end_x; x++) {
            if (!meet_cell(work, x, z, &reach)) {
                return false;
            }
        }
        if ((z + 1) % CHUNK_CELLS == 0) {
            asking_renew(work->ask);
        }
    }
    return true;
}

// A reader that never waits takes the finest level that holds the whole leg, and finds nothing where none does.
static bool meet_leg_as_it_is(sweeping *work, loam_box reach)
{
    const loam_contact before = work->first;
    for (work->level = 0; work->level < work->land->levels; work->level++) {
        work->shape = level_grid(&work->land->grid, work->level);
        if (meet_leg(work, reach)) {
            return true;
        }
        if (!work->ask->scope.never_waits) {
            return false;
        }
        work->first = before;
        *work->is_coarse = true;
    }
    return true;
}

// Voxels have no coarser answer to give, so what is not in memory is passed over.
static bool meet_voxels(sweeping *work, loam_box reach)
{
    asking *ask = work->ask;
    if (lm_visit_voxel_triangles(ask, work->land, reach, meet_triangle, work)) {
        return true;
    }
    *work->is_coarse = true;
    return ask->scope.never_waits && ask->error.code == LOAM_ERROR_PENDING;
}

static bool sweep_terrain(asking *ask, const terrain *land, loam_capsule capsule, loam_vec3 motion, loam_contact *first,
                          bool *is_coarse)
{
    const placement *placed = land->placement;
    const loam_transform transform = placed->transform, *frame = &transform;
    sweeping work = {.ask = ask,
                     .land = land,
                     .is_coarse = is_coarse,
                     .axis = {loam_to_local(frame, capsule.from), loam_to_local(frame, capsule.to)},
                     .radius = capsule.radius,
                     .motion = direction_to_local(frame, motion),
                     .first = {.status = LOAM_NO_GROUND, .fraction = first->fraction, .depth = first->depth}};
    const loam_vec2 cell = land->grid.cell;
    const loam_box size = reach_of_leg(&work, 0, 0);
    const bool is_voxel = land->kind == &lm_voxel_kind;
    const double layer = is_voxel ? land->grid.lattice.cell[1] : INFINITY;
    const loam_vec3 span = vec3_subtract(size.max, size.min);
    const double across = fmax(fmax(span.x / cell.x, span.z / cell.z), span.y / layer);
    const double along =
        fmax(fmax(fabs(work.motion.x) / cell.x, fabs(work.motion.z) / cell.z), fabs(work.motion.y) / layer);
    if (across > WIDEST_SHAPE || along > LOAM_RAY_REACH) {
        return FAIL(&ask->error, LOAM_ERROR_ARGUMENT, "a swept shape may be %d cells across and move %d cells at most",
                    WIDEST_SHAPE, LOAM_RAY_REACH);
    }
    const int32_t legs = 1 + (int32_t)(along / fmax(CELLS_IN_A_LEG, across));
    for (int32_t i = 0; i < legs && (double)i / legs <= work.first.fraction; i++) {
        if (!(is_voxel ? meet_voxels : meet_leg_as_it_is)(&work,
                                                          reach_of_leg(&work, (double)i / legs, (i + 1.0) / legs))) {
            return false;
        }
        asking_renew(ask);
    }
    if (work.first.status == LOAM_EXACT) {
        *first = work.first;
        first->point = loam_to_world(frame, first->point);
        first->normal = direction_to_world(frame, first->normal);
    }
    return true;
}

loam_contact loam_sweep_capsule(const loam_world *world, loam_terrain handle, loam_capsule capsule, loam_vec3 motion)
{
    asking ask;
    if (!asking_begin(&ask, world, handle)) {
        return no_contact(LOAM_FAILED);
    }
    const double extent = vec3_length(capsule.from) + vec3_length(capsule.to) + vec3_length(motion) + capsule.radius;
    bool done = (isfinite(extent) && capsule.radius > 0) ||
                FAIL(&ask.error, LOAM_ERROR_ARGUMENT, "a sweep needs finite places and motion, and a radius above 0");
    asking_along(&ask, capsule.from, motion, 1, capsule.radius + vec3_length(vec3_subtract(capsule.to, capsule.from)));
    ask.may_renew = true;
    loam_contact first = {.status = LOAM_NO_GROUND, .fraction = 1};
    bool is_coarse = false;
    for (int32_t i = 0; done && i < ask.count; i++) {
        done = sweep_terrain(&ask, ask.terrains[i], capsule, motion, &first, &is_coarse);
    }
    const loam_status miss = !done ? asking_failed(&ask) : is_coarse ? LOAM_COARSE_MISS : LOAM_NO_GROUND;
    asking_end(&ask);
    if (!done || first.status != LOAM_EXACT) {
        return no_contact(miss);
    }
    first.status = is_coarse ? LOAM_COARSE : LOAM_EXACT;
    return first;
}

loam_contact loam_sweep_sphere(const loam_world *world, loam_terrain handle, loam_vec3 centre, double radius,
                               loam_vec3 motion)
{
    return loam_sweep_capsule(world, handle, (loam_capsule){centre, centre, radius}, motion);
}
