// The open tool's target, draped over the ground and projected into the picture.
//
// These are lines over the finished picture, so moving the pointer never makes the landscape be drawn again.
#include "editor.h"

#include "vectors.h"

#include <string.h>

enum {
    RING_STEPS = 64,
    SIDE_STEPS = 48,
    SPAN_STEPS = 16
};

typedef struct tracer {
    const editor *ed;
    const outline_pen *pen;
    loam_terrain_info info;
    spot last;
    bool has_last;
} tracer;

// By samples and not by a vertical ray, so that it holds on tilted terrain, over holes and past the edge.
static loam_vec3 drape(const editor *ed, const loam_terrain_info *info, loam_vec3 local)
{
    if (info->kind == LOAM_KIND_VOXEL) {
        const loam_vec3 point = loam_to_world(&info->transform, (loam_vec3){local.x, 0, local.z});
        const loam_ground top =
            loam_ground_at(ed->world, info->parent.id ? info->parent : ed->selected, point.x, point.z);
        return loam_has_ground(top.status) ? top.point : point;
    }
    const double x = (local.x - info->corner.x) / info->cell.x, z = (local.z - info->corner.z) / info->cell.z;
    const loam_window window = {(int64_t)clamp(floor(x), -1e15, 1e15), (int64_t)clamp(floor(z), -1e15, 1e15), 2, 2};
    float cell[4] = {0};
    loam_read_heights(ed->world, ed->selected, window, cell, NULL);
    const double u = x - floor(x), v = z - floor(z);
    local.y = u + v <= 1 ? cell[0] + (cell[1] - cell[0]) * u + (cell[2] - cell[0]) * v
                         : cell[3] + (cell[2] - cell[3]) * (1 - u) + (cell[1] - cell[3]) * (1 - v);
    return loam_to_world(&info->transform, local);
}

bool outline_locate(const editor *ed, loam_vec3 local, spot *place)
{
    const loam_terrain_info info = editor_selected_info(ed);
    return viewer_project(&ed->viewer, drape(ed, &info, local), place);
}

static void trace_through(tracer *trace, loam_vec3 point)
{
    const editor *ed = trace->ed;
    spot place;
    const bool is_ahead = viewer_project(&ed->viewer, point, &place);
    if (is_ahead && trace->has_last) {
        const double lift = ed->bench.is_in_volume ? 0.1 : trace->info.cell.x / 2;
        const loam_vec3 lifted = moved(point, trace->info.transform.y_axis, lift);
        trace->pen->line(trace->pen->context, trace->last, place,
                         !loam_can_see(ed->world, LOAM_WHOLE_WORLD, ed->viewer.eye, lifted));
    }
    trace->last = place;
    trace->has_last = is_ahead;
}

static void trace_to(tracer *trace, double x, double z)
{
    trace_through(trace, drape(trace->ed, &trace->info, (loam_vec3){x, 0, z}));
}

// Three rings, square to each other.
static void trace_ball(tracer *trace, loam_vec3 centre, double radius)
{
    for (int32_t i = 0; i < 3 * (RING_STEPS + 1); i++) {
        const int32_t ring = i / (RING_STEPS + 1), step = i % (RING_STEPS + 1);
        const double along = cos(360 * DEGREE * step / RING_STEPS), across = sin(360 * DEGREE * step / RING_STEPS);
        const loam_vec3 ways[] = {{along, 0, across}, {along, across, 0}, {0, across, along}};
        trace->has_last = trace->has_last && step > 0;
        trace_through(trace, loam_to_world(&trace->info.transform, moved(centre, ways[ring], radius)));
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
    const workbench *bench = &trace->ed->bench;
    const form_entry *shape = form_find(bench->settings, "shape");
    loam_vec3 centre = bench->is_aimed ? bench->aim : (loam_vec3){target->centre.x, target->height, target->centre.z};
    centre = isnan(centre.y) ? loam_to_local(&trace->info.transform, drape(trace->ed, &trace->info, centre)) : centre;
    if (shape && strcmp(shape->text, "cube") == 0) {
        trace_box(trace, moved(centre, (loam_vec3){1, 1, 1}, -target->radius),
                  moved(centre, (loam_vec3){1, 1, 1}, target->radius));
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

static loam_vec3 control_point(const workbench *bench, int32_t index, bool is_closed)
{
    const int32_t count = bench->point_count;
    return bench->points[is_closed ? (index + count) % count : (int32_t)clamp(index, 0, count - 1)];
}

// Catmull-Rom, between the second of four values and the third.
static double curve(double before, double from, double to, double after, double t)
{
    const double cubic = 3 * (from - to) + after - before, square = 2 * before - 5 * from + 4 * to - after;
    return from + t * (to - before + t * (square + t * cubic)) / 2;
}

static void trace_path(tracer *trace)
{
    const workbench *bench = &trace->ed->bench;
    const bool is_closed = is_switched_on(bench->settings, "closed") && bench->point_count > 2;
    const bool is_curved = is_switched_on(bench->settings, "curved");
    for (int32_t span = 0; span < bench->point_count - !is_closed; span++) {
        const loam_vec3 from = control_point(bench, span, is_closed), to = control_point(bench, span + 1, is_closed);
        const loam_vec3 before = is_curved ? control_point(bench, span - 1, is_closed) : from;
        const loam_vec3 after = is_curved ? control_point(bench, span + 2, is_closed) : to;
        for (int32_t i = 0; i <= SPAN_STEPS; i++) {
            const double t = (double)i / SPAN_STEPS;
            trace_to(trace, curve(before.x, from.x, to.x, after.x, t), curve(before.z, from.z, to.z, after.z, t));
        }
    }
    const int32_t hot = pointer_point(trace->ed);
    for (int32_t i = 0; i < bench->point_count; i++) {
        spot place;
        if (outline_locate(trace->ed, bench->points[i], &place)) {
            trace->pen->handle(trace->pen->context, place, i == hot);
        }
    }
}

void outline_draw(const editor *ed, const outline_pen *pen)
{
    const workbench *bench = &ed->bench;
    if (ed->page != PAGE_TOOL || !loam_terrain_exists(ed->world, ed->selected)) {
        return;
    }
    const target_values *target = bench->target.values;
    tracer trace = {.ed = ed, .pen = pen, .info = editor_selected_info(ed)};
    const loam_vec2 corner = trace.info.corner, size = trace.info.size;
    if (bench_list(bench, LOAM_FIELD_POINTS)) {
        trace_path(&trace);
    } else if (bench->shape == LOAM_TARGET_RECT && bench->is_in_volume &&
               !isnan(target->heights[0] + target->heights[1])) {
        trace_box(&trace, (loam_vec3){target->from.x, target->heights[0], target->from.z},
                  (loam_vec3){target->to.x, target->heights[1], target->to.z});
    } else if (bench->shape == LOAM_TARGET_BRUSH && bench->is_in_volume && (bench->is_aimed || !bench->is_pointing)) {
        trace_solid_brush(&trace, target);
    } else if (bench->shape == LOAM_TARGET_RECT) {
        trace_rectangle(&trace, target->from, target->to);
    } else if (bench->shape == LOAM_TARGET_WHOLE && size.x > 0) {
        trace_rectangle(&trace, corner, (loam_vec2){corner.x + size.x, corner.z + size.z});
    } else if (bench->shape == LOAM_TARGET_BRUSH && (bench->is_aimed || !bench->is_pointing)) {
        const loam_vec3 centre = bench->is_aimed ? bench->aim : (loam_vec3){target->centre.x, 0, target->centre.z};
        trace_ring(&trace, centre, target->radius);
        trace_ring(&trace, centre,
                   target->feather < target->radius ? target->radius - target->feather : target->radius / 20);
    }
}
