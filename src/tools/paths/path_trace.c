// Tracing a spline through a path's control points. Each pair of points is joined by a cubic Bezier curve. Its handles
// are a third of its chord long, so that it makes no loops where the points are unevenly spaced.
#include "base/text/text.h"
#include "tools/paths/path.h"
#include "tools/sample_rows.h"

#include <assert.h>

enum {
    MOST_SEGMENTS = 1 << 21,
    /// The length of a Bezier curve is measured as this many straight chords.
    CHORDS = 64
};

typedef struct bezier {
    loam_vec3 points[4]; ///< Its start, two handles and its end. Their y plays no part.
    double length;       ///< The straight distance from its start to its end.
} bezier;

static int32_t bezier_count(const path_plan *plan)
{
    return plan->points.count - !plan->closed;
}

static loam_vec3 control_point(const path_plan *plan, int32_t index)
{
    const int32_t count = plan->points.count;
    const loam_vec3 point = plan->points.items[plan->closed ? wrap_index(index, count) : CLAMP(index, 0, count - 1)];
    return (loam_vec3){point.x, 0, point.z};
}

static loam_vec3 heading(loam_vec3 from, loam_vec3 to)
{
    const double length = horizontal_distance(from, to);
    return vec3_scale(vec3_subtract(to, from), length > 0 ? 1 / length : 0);
}

// The direction at a control point, which is midway between those of the two chords that meet there.
static loam_vec3 tangent_at(const path_plan *plan, int32_t index)
{
    const loam_vec3 here = control_point(plan, index);
    const loam_vec3 sum =
        vec3_add(heading(control_point(plan, index - 1), here), heading(here, control_point(plan, index + 1)));
    return heading((loam_vec3){0, 0, 0}, sum);
}

static bezier bezier_at(const path_plan *plan, int32_t index)
{
    const loam_vec3 start = control_point(plan, index);
    const loam_vec3 end = control_point(plan, index + 1);
    const double length = horizontal_distance(start, end);
    const loam_vec3 leaving = plan->curved ? tangent_at(plan, index) : heading(start, end);
    const loam_vec3 arriving = plan->curved ? tangent_at(plan, index + 1) : leaving;
    return (bezier){{start, vec3_add(start, vec3_scale(leaving, length / 3)),
                     vec3_subtract(end, vec3_scale(arriving, length / 3)), end},
                    length};
}

// De Casteljau's algorithm. The point's y is NaN.
static loam_vec3 point_on(const bezier *curve, double t)
{
    loam_vec3 points[4];
    memcpy(points, curve->points, sizeof points);
    for (int32_t count = 3; count > 0; count--) {
        for (int32_t i = 0; i < count; i++) {
            points[i] = vec3_add(points[i], vec3_scale(vec3_subtract(points[i + 1], points[i]), t));
        }
    }
    return (loam_vec3){points[0].x, NAN, points[0].z};
}

bool lm_path_check(const path_plan *plan, loam_error *error)
{
    const int32_t least = plan->closed ? 3 : 2;
    if (plan->points.count < least) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "points must hold at least %d points%s, not %d", least,
                    plan->closed ? " for a loop" : "", plan->points.count);
    }
    for (int32_t i = 1; i < plan->points.count; i++) {
        if (horizontal_distance(plan->points.items[0], plan->points.items[i]) > 1e-3) {
            return true;
        }
    }
    return FAIL(error, LOAM_ERROR_ARGUMENT, "points must not all lie in one place");
}

double lm_path_effort(const path_plan *plan, double cell)
{
    double length = 0;
    for (int32_t i = 0; i < bezier_count(plan); i++) {
        length += MAX(bezier_at(plan, i).length, cell);
    }
    return length * MAX(plan->width + 2 * plan->banks, 8 * cell);
}

loam_rect lm_path_footprint(const path_plan *plan)
{
    loam_rect bounds = EMPTY_RECT;
    for (int32_t i = 0; i < bezier_count(plan); i++) {
        const bezier curve = bezier_at(plan, i);
        for (int32_t j = 0; j < 4; j++) {
            bounds = rect_joined(bounds, (loam_vec2){curve.points[j].x, curve.points[j].z});
        }
    }
    return rect_widened(bounds, plan->width / 2 + plan->banks);
}

static bool add_control_point(const tool_call *call, const path_plan *plan, int32_t index, path *line,
                              loam_error *error)
{
    loam_vec3 point = plan->points.items[index % plan->points.count];
    if (isnan(point.y)) {
        if (!lm_draft_height(call->edit, call->land, (loam_vec2){point.x, point.z}, &point.y, error)) {
            return false;
        }
        point.y -= plan->depth;
    }
    line->points[line->count++] = point;
    return true;
}

static double segments_in(const bezier *curve, double segment_length)
{
    return curve->length > 1e-6 ? ceil(curve->length / segment_length) : 0;
}

bool lm_path_trace(const tool_call *call, const path_plan *plan, double segment_length, path *line, loam_error *error)
{
    double total = 1;
    for (int32_t i = 0; i < bezier_count(plan); i++) {
        const bezier curve = bezier_at(plan, i);
        total += segments_in(&curve, segment_length);
    }
    if (total > MOST_SEGMENTS) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the path is longer than %.0f m; make it in parts",
                    MOST_SEGMENTS * segment_length);
    }
    *line = (path){.points = lm_allocate(&call->edit->world->desc.allocator, (size_t)total, sizeof(loam_vec3), error)};
    bool done = line->points && add_control_point(call, plan, 0, line, error);
    for (int32_t i = 0; done && i < bezier_count(plan); i++) {
        const bezier curve = bezier_at(plan, i);
        const int32_t segments = (int32_t)segments_in(&curve, segment_length);
        for (int32_t j = 1; j < segments; j++) {
            line->points[line->count++] = point_on(&curve, (double)j / segments);
        }
        done = segments == 0 || add_control_point(call, plan, i + 1, line, error);
    }
    assert(line->count <= total);
    return done && (line->count > 1 || FAIL(error, LOAM_ERROR_ARGUMENT, "points must not all lie in one place"));
}

static double chord_length(const bezier *curve, int32_t chord)
{
    return horizontal_distance(point_on(curve, (double)chord / CHORDS), point_on(curve, (double)(chord + 1) / CHORDS));
}

static double length_of(const path_plan *plan)
{
    double length = 0;
    for (int32_t i = 0; i < bezier_count(plan); i++) {
        const bezier curve = bezier_at(plan, i);
        for (int32_t chord = 0; chord < CHORDS; chord++) {
            length += chord_length(&curve, chord);
        }
    }
    return length;
}

static void place_points(const path_plan *plan, double step, loam_vec3 *points, int32_t count)
{
    double gone = 0;
    for (int32_t i = 0, placed = 0; i < bezier_count(plan) && placed < count; i++) {
        const bezier curve = bezier_at(plan, i);
        for (int32_t chord = 0; chord < CHORDS; chord++) {
            const double length = chord_length(&curve, chord);
            for (; placed < count && placed * step < gone + length; placed++) {
                points[placed] = point_on(&curve, (chord + (placed * step - gone) / length) / CHORDS);
            }
            gone += length;
        }
    }
}

int32_t lm_path_resample(const path_plan *plan, double spacing, loam_vec3 *points, int32_t capacity, loam_error *error)
{
    const double length = length_of(plan);
    if (!(spacing >= length / MOST_SEGMENTS)) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "spacing must be at least %s m on a road of %s m",
                     lm_format_rounded(length / MOST_SEGMENTS).text, lm_format_rounded(length).text);
        return -1;
    }
    // The allowance keeps a rounding error from adding a step where the spacing divides the length.
    const int32_t steps = (int32_t)MAX(ceil(length / spacing - 1e-9), plan->closed ? 3 : 1);
    place_points(plan, length / steps, points, MIN(steps, capacity));
    if (!plan->closed && steps < capacity) {
        const loam_vec3 end = plan->points.items[plan->points.count - 1];
        points[steps] = (loam_vec3){end.x, NAN, end.z};
    }
    return steps + !plan->closed;
}

rect_tree lm_path_runs(const loam_allocator *allocator, const path *line, loam_error *error)
{
    assert(line->count >= 2);
    const size_t count = (size_t)(line->count - 2) / SEGMENTS_PER_RUN + 1;
    rect_tree runs = {lm_allocate(allocator, count, sizeof(rect_entry), error), 0};
    for (; runs.entries && runs.count < count; runs.count++) {
        const int32_t run = (int32_t)runs.count;
        loam_rect bounds = EMPTY_RECT;
        for (int32_t i = run * SEGMENTS_PER_RUN; i <= run_end(line, run); i++) {
            bounds = rect_joined(bounds, (loam_vec2){line->points[i].x, line->points[i].z});
        }
        runs.entries[run] = (rect_entry){.bounds = bounds, .item = runs.count};
    }
    lm_rect_tree_build(runs);
    return runs;
}
