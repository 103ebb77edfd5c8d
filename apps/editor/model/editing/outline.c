#include "model/editing/outline.h"

#include "model/common/vectors.h"
#include "model/editing/drape.h"

#include <assert.h>
#include <string.h>

/// Line segments in a ring, in a side of a rectangle, and in an edge of a box or a span of a path.
enum {
    RING_STEPS = 64,
    SIDE_STEPS = 48,
    SPAN_STEPS = 16
};

/// Joins the points that it is given into a polyline.
typedef struct tracer {
    const selection_state *selection;
    const viewer *viewer;
    const tool_state *tool;
    const pointer_state *pointer;
    const outline_pen *pen;
    loam_terrain_info info;
    viewport_point last;
    bool has_last; ///< Clear it to start a new polyline.
} tracer;

static void trace_through(tracer *trace, loam_vec3 point)
{
    viewport_point place;
    const bool is_ahead = viewer_project(trace->viewer, point, &place);
    if (is_ahead && trace->has_last) {
        // Occlusion is tested a little above the point, which the ground itself would otherwise hide.
        const double lift = trace->tool->is_in_volume ? 0.1 : trace->info.cell.x / 2;
        const loam_vec3 lifted = add_scaled(point, trace->info.transform.y_axis, lift);
        trace->pen->line(
            trace->pen->context, trace->last, place,
            !loam_can_see(trace->selection->document->world, LOAM_WHOLE_WORLD, trace->viewer->eye, lifted));
    }
    trace->last = place;
    trace->has_last = is_ahead;
}

static void trace_to(tracer *trace, double x, double z)
{
    trace_through(trace, drape_point(trace->selection, &trace->info, (loam_vec3){x, 0, z}));
}

// A ball is drawn as three rings at right angles to each other.
static void trace_ball(tracer *trace, loam_vec3 centre, double radius)
{
    for (int32_t i = 0; i < 3 * (RING_STEPS + 1); i++) {
        const int32_t ring = i / (RING_STEPS + 1), step = i % (RING_STEPS + 1);
        const double along = cos(360 * DEGREE * step / RING_STEPS), across = sin(360 * DEGREE * step / RING_STEPS);
        const loam_vec3 ways[] = {{along, 0, across}, {along, across, 0}, {0, across, along}};
        trace->has_last = trace->has_last && step > 0;
        trace_through(trace, loam_to_world(&trace->info.transform, add_scaled(centre, ways[ring], radius)));
    }
}

static void trace_box(tracer *trace, loam_vec3 from, loam_vec3 to)
{
    for (int32_t i = 0; i < 12 * (SPAN_STEPS + 1); i++) {
        const int32_t edge = i / (SPAN_STEPS + 1), step = i % (SPAN_STEPS + 1);
        double shares[3];
        shares[edge / 4] = (double)step / SPAN_STEPS;
        shares[(edge / 4 + 1) % 3] = edge & 1;
        shares[(edge / 4 + 2) % 3] = edge >> 1 & 1;
        const loam_vec3 local = {from.x + (to.x - from.x) * shares[0], from.y + (to.y - from.y) * shares[1],
                                 from.z + (to.z - from.z) * shares[2]};
        trace->has_last = trace->has_last && step > 0;
        trace_through(trace, loam_to_world(&trace->info.transform, local));
    }
}

static void trace_solid_brush(tracer *trace, const target_values *target)
{
    const tool_state *tool = trace->tool;
    const form_entry *shape = form_find(tool->settings, "shape");
    const pointer_state *pointer = trace->pointer;
    loam_vec3 centre =
        pointer->is_on_terrain ? pointer->aim : (loam_vec3){target->centre.x, target->height, target->centre.z};
    centre = isnan(centre.y)
                 ? loam_to_local(&trace->info.transform, drape_point(trace->selection, &trace->info, centre))
                 : centre;
    if (shape && strcmp(shape->text, "cube") == 0) {
        trace_box(trace, add_scaled(centre, (loam_vec3){1, 1, 1}, -target->radius),
                  add_scaled(centre, (loam_vec3){1, 1, 1}, target->radius));
    } else {
        trace_ball(trace, centre, target->radius);
    }
}

static void trace_ring(tracer *trace, loam_vec3 centre, double radius)
{
    trace->has_last = false;
    for (int32_t i = 0; i <= RING_STEPS; i++) {
        const double angle = 360 * DEGREE * i / RING_STEPS;
        trace_to(trace, centre.x + radius * cos(angle), centre.z + radius * sin(angle));
    }
}

static void trace_rectangle(tracer *trace, loam_vec2 from, loam_vec2 to)
{
    const loam_vec2 corners[] = {from, {to.x, from.z}, to, {from.x, to.z}, from};
    trace->has_last = false;
    for (const loam_vec2 *start = corners; start < corners + 4; start++) {
        for (int32_t i = 0; i <= SIDE_STEPS; i++) {
            const double along = (double)i / SIDE_STEPS;
            trace_to(trace, start->x + (start[1].x - start->x) * along, start->z + (start[1].z - start->z) * along);
        }
    }
}

static bool is_switched_on(const form *settings, const char *key)
{
    const form_entry *entry = form_find(settings, key);
    return entry && entry->text[0] == 't';
}

static loam_vec3 control_point(const tool_state *tool, int32_t index, bool is_closed)
{
    const int32_t count = tool->point_count;
    assert(count > 0 && index >= -1);
    return tool->points[is_closed ? (index + count) % count : (int32_t)clamp(index, 0, count - 1)];
}

// A Catmull-Rom spline, which runs from `from` to `to` as t goes from 0 to 1.
static double catmull_rom(double before, double from, double to, double after, double t)
{
    const double cubic = 3 * (from - to) + after - before, square = 2 * before - 5 * from + 4 * to - after;
    return from + t * (to - before + t * (square + t * cubic)) / 2;
}

static void trace_path(tracer *trace)
{
    const tool_state *tool = trace->tool;
    const bool is_closed = is_switched_on(tool->settings, "closed") && tool->point_count > 2;
    const bool is_curved = is_switched_on(tool->settings, "curved");
    for (int32_t span = 0; span < tool->point_count - !is_closed; span++) {
        const loam_vec3 from = control_point(tool, span, is_closed), to = control_point(tool, span + 1, is_closed);
        const loam_vec3 before = is_curved ? control_point(tool, span - 1, is_closed) : from;
        const loam_vec3 after = is_curved ? control_point(tool, span + 2, is_closed) : to;
        for (int32_t i = 0; i <= SPAN_STEPS; i++) {
            const double t = (double)i / SPAN_STEPS;
            trace_to(trace, catmull_rom(before.x, from.x, to.x, after.x, t),
                     catmull_rom(before.z, from.z, to.z, after.z, t));
        }
    }
    const int32_t hovered = pointer_hovered_point(trace->pointer);
    for (int32_t i = 0; i < tool->point_count; i++) {
        viewport_point place;
        if (drape_project(trace->selection, trace->viewer, tool->points[i], &place)) {
            trace->pen->handle(trace->pen->context, place, i == hovered);
        }
    }
}

void outline_draw(const pointer_state *pointer, const outline_pen *pen)
{
    const tool_state *tool = pointer->tool;
    const selection_state *selection = pointer->selection;
    if (selection->page != PAGE_TOOL || !selection_exists(selection)) {
        return;
    }
    const target_values *target = tool->target.values;
    tracer trace = {.selection = selection,
                    .viewer = pointer->viewer,
                    .tool = tool,
                    .pointer = pointer,
                    .pen = pen,
                    .info = selection_info(selection)};
    const loam_vec2 corner = trace.info.corner, size = trace.info.size;
    // The brush follows the pointer. With the pointer outside the viewport, it is drawn where Apply would put it.
    const bool shows_brush = pointer->is_on_terrain || !pointer->is_in_viewport;
    if (tool_takes_path(tool)) {
        trace_path(&trace);
    } else if (tool->shape == LOAM_TARGET_RECT && tool->is_in_volume &&
               !isnan(target->heights[0] + target->heights[1])) {
        trace_box(&trace, (loam_vec3){target->from.x, target->heights[0], target->from.z},
                  (loam_vec3){target->to.x, target->heights[1], target->to.z});
    } else if (tool->shape == LOAM_TARGET_BRUSH && tool->is_in_volume && shows_brush) {
        trace_solid_brush(&trace, target);
    } else if (tool->shape == LOAM_TARGET_RECT) {
        trace_rectangle(&trace, target->from, target->to);
    } else if (tool->shape == LOAM_TARGET_WHOLE && size.x > 0) {
        trace_rectangle(&trace, corner, (loam_vec2){corner.x + size.x, corner.z + size.z});
    } else if (tool->shape == LOAM_TARGET_BRUSH && shows_brush) {
        const loam_vec3 centre =
            pointer->is_on_terrain ? pointer->aim : (loam_vec3){target->centre.x, 0, target->centre.z};
        trace_ring(&trace, centre, target->radius);
        trace_ring(&trace, centre,
                   target->feather < target->radius ? target->radius - target->feather : target->radius / 20);
    }
}
