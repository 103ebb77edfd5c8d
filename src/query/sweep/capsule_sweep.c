// The capsule sweep (shape cast): the first contact of a moving capsule or sphere with the ground.
//
// The motion is cut into short steps. The terrain's kind lists the triangles in each step's bounding box, and the time
// of impact with each triangle is found by conservative advancement.
#include <loam/motion.h>

#include "base/maths/box.h"
#include "base/maths/nearest.h"
#include "query/kind_queries.h"

#include <assert.h>

/// A gap of up to this many metres counts as contact.
#define CONTACT_GAP 1e-7

enum {
    /// In cells.
    WIDEST_SHAPE = 1024,
    /// The motion is searched a few cells at a time, so that a long sweep ends soon after its first contact.
    CELLS_PER_STEP = 4,
    MOST_ADVANCES = 48
};

/// A sweep against one terrain, in that terrain's space.
typedef struct capsule_sweep {
    const terrain *land;
    loam_segment axis;
    double radius;
    loam_vec3 motion;
    /// The earliest contact so far. Its fraction limits the search, even before there is a contact.
    loam_contact first;
    loam_contact before_step; ///< What `first` was when the current step began.
} capsule_sweep;

static loam_contact no_contact(loam_status status)
{
    return (loam_contact){
        .status = status, .fraction = NAN, .depth = NAN, .point = {NAN, NAN, NAN}, .normal = {NAN, NAN, NAN}};
}

static loam_segment axis_at(const capsule_sweep *sweep, double fraction)
{
    const loam_vec3 shift = vec3_scale(sweep->motion, fraction);
    return (loam_segment){vec3_add(sweep->axis.from, shift), vec3_add(sweep->axis.to, shift)};
}

// Conservative advancement. The gap between convex shapes is a convex function of time, so following its tangent to
// zero never passes the contact, and once the gap stops closing there is no contact. Among triangles that the capsule
// overlaps at the start, the deepest wins.
static void sweep_against_triangle(void *context, const loam_vec3 corners[3])
{
    capsule_sweep *sweep = context;
    double fraction = 0;
    for (int32_t i = 0; i < MOST_ADVANCES && fraction <= sweep->first.fraction; i++) {
        const nearest_pair pair = lm_nearest_to_triangle(axis_at(sweep, fraction), corners);
        const double distance = sqrt(pair.square);
        const loam_vec3 normal = vec3_normalise(distance > 1e-10 ? vec3_subtract(pair.on_segment, pair.on_triangle)
                                                                 : vec3_cross(vec3_subtract(corners[1], corners[0]),
                                                                              vec3_subtract(corners[2], corners[0])));
        const double gap = distance - sweep->radius;
        const double closing = -vec3_dot(normal, sweep->motion);
        const double depth = fraction == 0 && gap < -CONTACT_GAP ? -gap : 0;
        if (depth > 0 || (gap <= CONTACT_GAP && closing > 0)) {
            if (depth >= sweep->first.depth) {
                sweep->first = (loam_contact){.status = LOAM_EXACT,
                                              .terrain = {sweep->land->id},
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

static void restart_step(void *context)
{
    capsule_sweep *sweep = context;
    sweep->first = sweep->before_step;
}

// The bounding box of the capsule as it moves between two fractions of the motion.
static loam_box swept_bounds(const capsule_sweep *sweep, double start, double end)
{
    const loam_segment first = axis_at(sweep, start), last = axis_at(sweep, end);
    const loam_box at_start = box_joined((loam_box){first.from, first.from}, first.to);
    return box_widened(box_joined(box_joined(at_start, last.from), last.to), sweep->radius + CONTACT_GAP);
}

// Replaces `first` where this terrain has an earlier contact.
static bool sweep_terrain(query_context *query, const terrain *land, loam_capsule capsule, loam_vec3 motion,
                          loam_contact *first, bool *is_coarse)
{
    assert(capsule.radius > 0 && first->fraction >= 0 && first->fraction <= 1);
    const placement *placed = land->placement;
    // The transform is copied, because query_renew may free the placement.
    const loam_transform transform = placed->transform, *frame = &transform;
    capsule_sweep sweep = {.land = land,
                           .axis = {loam_to_local(frame, capsule.from), loam_to_local(frame, capsule.to)},
                           .radius = capsule.radius,
                           .motion = direction_to_local(frame, motion),
                           .first = {.status = LOAM_NO_GROUND, .fraction = first->fraction, .depth = first->depth}};
    const loam_vec2 cell = land->grid.cell;
    const loam_box size = swept_bounds(&sweep, 0, 0);
    const double layer = land->kind->is_volumetric ? land->grid.lattice.cell[1] : INFINITY;
    const loam_vec3 span = vec3_subtract(size.max, size.min);
    const double across = fmax(fmax(span.x / cell.x, span.z / cell.z), span.y / layer);
    const double along =
        fmax(fmax(fabs(sweep.motion.x) / cell.x, fabs(sweep.motion.z) / cell.z), fabs(sweep.motion.y) / layer);
    if (across > WIDEST_SHAPE || along > LOAM_RAY_REACH) {
        return FAIL(&query->error, LOAM_ERROR_ARGUMENT,
                    "a swept shape may be %d cells across and move %d cells at most", WIDEST_SHAPE, LOAM_RAY_REACH);
    }
    const int32_t steps = 1 + (int32_t)(along / fmax(CELLS_PER_STEP, across));
    for (int32_t i = 0; i < steps && (double)i / steps <= sweep.first.fraction; i++) {
        triangle_search search = {swept_bounds(&sweep, (double)i / steps, (i + 1.0) / steps), sweep_against_triangle,
                                  restart_step, .context = &sweep};
        sweep.before_step = sweep.first;
        if (!queries_of(land)->visit_triangles(query, land, &search)) {
            return false;
        }
        *is_coarse = *is_coarse || search.is_coarse;
        query_renew(query);
    }
    if (sweep.first.status == LOAM_EXACT) {
        *first = sweep.first;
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
