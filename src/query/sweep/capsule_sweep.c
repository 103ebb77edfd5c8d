// Sweeping a capsule over the ground, by conservative advancement against each triangle near its way.
#include <loam/motion.h>

#include "base/maths/nearest.h"
#include "query/kind_queries.h"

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
    const terrain *land;
    loam_segment axis;
    double radius;
    loam_vec3 motion;
    loam_contact first;      ///< Its fraction is the limit of the search, even before there is a contact.
    loam_contact before_leg; ///< What `first` was when this leg of the way began.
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
                work->first = (loam_contact){.status = LOAM_EXACT,
                                             .terrain = {work->land->id},
                                             .fraction = fraction,
                                             .depth = depth,
                                             .point = pair.on_triangle,
                                             .normal = normal};
            }
            return;
        }
        if (closing <= 0) {
            return;
        }
        fraction += gap / closing;
    }
}

static void restart_leg(void *context)
{
    sweeping *work = context;
    work->first = work->before_leg;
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

static bool sweep_terrain(query_context *query, const terrain *land, loam_capsule capsule, loam_vec3 motion,
                          loam_contact *first, bool *is_coarse)
{
    const placement *placed = land->placement;
    const loam_transform transform = placed->transform, *frame = &transform;
    sweeping work = {.land = land,

                     .axis = {loam_to_local(frame, capsule.from), loam_to_local(frame, capsule.to)},
                     .radius = capsule.radius,
                     .motion = direction_to_local(frame, motion),
                     .first = {.status = LOAM_NO_GROUND, .fraction = first->fraction, .depth = first->depth}};
    const loam_vec2 cell = land->grid.cell;
    const loam_box size = reach_of_leg(&work, 0, 0);
    const double layer = land->kind->is_volumetric ? land->grid.lattice.cell[1] : INFINITY;
    const loam_vec3 span = vec3_subtract(size.max, size.min);
    const double across = fmax(fmax(span.x / cell.x, span.z / cell.z), span.y / layer);
    const double along =
        fmax(fmax(fabs(work.motion.x) / cell.x, fabs(work.motion.z) / cell.z), fabs(work.motion.y) / layer);
    if (across > WIDEST_SHAPE || along > LOAM_RAY_REACH) {
        return FAIL(&query->error, LOAM_ERROR_ARGUMENT,
                    "a swept shape may be %d cells across and move %d cells at most", WIDEST_SHAPE, LOAM_RAY_REACH);
    }
    const int32_t legs = 1 + (int32_t)(along / fmax(CELLS_IN_A_LEG, across));
    for (int32_t i = 0; i < legs && (double)i / legs <= work.first.fraction; i++) {
        triangle_search search = {reach_of_leg(&work, (double)i / legs, (i + 1.0) / legs), meet_triangle, restart_leg,
                                  .context = &work};
        work.before_leg = work.first;
        if (!queries_of(land)->visit_triangles(query, land, &search)) {
            return false;
        }
        *is_coarse = *is_coarse || search.is_coarse;
        query_renew(query);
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
    query_context query;
    if (!query_begin(&query, world, handle)) {
        return no_contact(LOAM_FAILED);
    }
    const double extent = vec3_length(capsule.from) + vec3_length(capsule.to) + vec3_length(motion) + capsule.radius;
    bool done = (isfinite(extent) && capsule.radius > 0) ||
                FAIL(&query.error, LOAM_ERROR_ARGUMENT, "a sweep needs finite places and motion, and a radius above 0");
    query_select_along(&query, capsule.from, motion, 1,
                       capsule.radius + vec3_length(vec3_subtract(capsule.to, capsule.from)));
    query.may_renew = true;
    loam_contact first = {.status = LOAM_NO_GROUND, .fraction = 1};
    bool is_coarse = false;
    for (int32_t i = 0; done && i < query.count; i++) {
        done = sweep_terrain(&query, query.terrains[i], capsule, motion, &first, &is_coarse);
    }
    const loam_status miss = !done ? query_failed(&query) : is_coarse ? LOAM_COARSE_MISS : LOAM_NO_GROUND;
    query_end(&query);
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
