// The pointer on the ground: brush strokes, dragged rectangles and control points.
#include "editor.h"

#include "vectors.h"

#include <string.h>

/// In radii.
#define DAB_SPACING 0.25
/// A pointer that slips off a near ridge onto a far one does not drag the brush over all that lies between.
#define LONGEST_LEAP 40.0
/// In cells. Dabs are made between frames, so larger ones go to the background, one for each click.
#define LARGEST_DRAGGED_RADIUS 256.0
#define LARGEST_DRAGGED_BALL 32.0
/// How near the pointer must be to a control point, in heights of the picture.
#define GRIP 0.02

bool pointer_is_tool(const editor *ed)
{
    return ed->page == PAGE_TOOL && (ed->bench.shape != LOAM_TARGET_WHOLE || bench_list(&ed->bench, LOAM_FIELD_POINTS));
}

static void type_place(editor *ed, const char *key, loam_vec3 local)
{
    const int digits = editor_selected_info(ed).cell.x < 0.5 ? 3 : 1;
    form_print(&ed->bench.target, key, "%.*f, %.*f", digits, local.x, digits, local.z);
}

// Caves are aimed at with their heightfield, which is in front of them.
static loam_terrain aimed_terrain(const editor *ed)
{
    const loam_terrain parent = editor_selected_info(ed).parent;
    return parent.id ? parent : ed->selected;
}

static void drag_brush(editor *ed)
{
    workbench *bench = &ed->bench;
    const double radius = ((const target_values *)bench->target.values)->radius;
    if (distance_between(bench->aim, bench->drag.anchor) > LONGEST_LEAP * radius) {
        return;
    }
    loam_error error;
    bench->drag.anchor = bench->aim;
    if (!loam_stroke_move(bench->drag.stroke, bench->aim, &error) && error.code != LOAM_ERROR_PENDING) {
        editor_say(ed, LOAM_LOG_ERROR, error.message);
        pointer_release(ed);
    }
}

static void begin_stroke(editor *ed);

// Were the brush to follow the ground that it digs, the least movement would drill through a hill. So it slides, and
// walking forwards with the button held digs a tunnel.
static loam_hit slide(const editor *ed, loam_ray ray)
{
    const drag *held = &ed->bench.drag;
    const double length = sqrt(dot(ray.direction, ray.direction));
    const double along = dot(held->offset, held->normal) / dot(ray.direction, held->normal);
    const double distance = along > 0 ? fmin(along * length, held->reach) : held->reach;
    loam_vec3 point = moved(ray.origin, ray.direction, distance / length);
    // A brush that reached under a walker's feet would lead a level gaze ever deeper.
    if (ed->viewer.gait == GAIT_WALK) {
        const double radius = ((const target_values *)ed->bench.target.values)->radius;
        point.y += fmin(fmax(radius - EYE_HEIGHT, 0), distance_between(ed->viewer.eye, held->eye));
    }
    return (loam_hit){.status = LOAM_EXACT, .point = point};
}

void pointer_move(editor *ed, spot place)
{
    workbench *bench = &ed->bench;
    bench->pointer = place;
    bench->is_pointing = true;
    bench->is_aimed = false;
    if (!loam_terrain_exists(ed->world, ed->selected)) {
        return;
    }
    const loam_ray ray = viewer_ray(&ed->viewer, place);
    const bool slides = bench->drag.kind == DRAG_BRUSH && bench->is_in_volume;
    const loam_hit hit = slides ? slide(ed, ray) : loam_cast_ray(ed->world, aimed_terrain(ed), ray);
    if (!loam_has_ground(hit.status)) {
        return;
    }
    const loam_terrain_info info = editor_selected_info(ed);
    bench->is_aimed = true;
    bench->aim = loam_to_local(&info.transform, hit.point);
    if (bench->drag.kind == DRAG_AWAITED) {
        bench->drag.kind = DRAG_NONE;
        begin_stroke(ed);
    } else if (bench->drag.kind == DRAG_BRUSH) {
        drag_brush(ed);
    } else if (bench->drag.kind == DRAG_RECT) {
        type_place(ed, "from", bench->drag.anchor);
        type_place(ed, "to", bench->aim);
    } else if (bench->drag.kind == DRAG_POINT) {
        bench->points[bench->drag.point] = (loam_vec3){bench->aim.x, NAN, bench->aim.z};
    }
}

void pointer_leave(editor *ed)
{
    pointer_release(ed);
    ed->bench.is_pointing = ed->bench.is_aimed = false;
}

int32_t pointer_point(const editor *ed)
{
    const workbench *bench = &ed->bench;
    int32_t nearest = -1;
    double least = GRIP;
    for (int32_t i = 0; bench->is_pointing && i < bench->point_count; i++) {
        spot place;
        if (outline_locate(ed, bench->points[i], &place)) {
            const double gap = hypot((place.x - bench->pointer.x) * ed->viewer.aspect, place.y - bench->pointer.y);
            nearest = gap < least ? i : nearest;
            least = fmin(least, gap);
        }
    }
    return nearest;
}

static void grip_point(editor *ed)
{
    workbench *bench = &ed->bench;
    int32_t point = pointer_point(ed);
    const bool is_new = point < 0;
    if (is_new && (!bench->is_aimed || bench->point_count == MOST_POINTS)) {
        return;
    }
    if (is_new) {
        point = bench->point_count++;
        bench->points[point] = (loam_vec3){bench->aim.x, NAN, bench->aim.z};
    }
    bench->drag = (drag){DRAG_POINT, .anchor = bench->points[point], .point = point, .is_new_point = is_new};
}

static void begin_stroke(editor *ed)
{
    workbench *bench = &ed->bench;
    type_place(ed, "centre", bench->aim);
    form_print(&bench->target, "height", bench->is_in_volume ? "%.2f" : "auto", bench->aim.y);
    const loam_hit hit = loam_cast_ray(ed->world, aimed_terrain(ed), viewer_ray(&ed->viewer, bench->pointer));
    const line problem = bench_problem(ed);
    if (problem.text[0]) {
        editor_say(ed, LOAM_LOG_WARNING, problem.text);
        return;
    }
    const loam_edit edit = bench_edit(ed);
    const loam_vec2 cell = editor_selected_info(ed).cell;
    // A stamp, a region or a felling is placed, where other tools are smeared.
    const bool is_placed = bench_list(bench, LOAM_FIELD_FLOATS) || !(bench->tool->targets >> LOAM_TARGET_RECT & 1);
    if (is_placed || edit.target.radius >
                         (bench->is_in_volume ? LARGEST_DRAGGED_BALL : LARGEST_DRAGGED_RADIUS) * fmin(cell.x, cell.z)) {
        bench_apply(ed);
        return;
    }
    loam_error error;
    const checkpoint start = editor_checkpoint(ed);
    loam_stroke *stroke = loam_stroke_begin(ed->world, &edit, DAB_SPACING, &error);
    if (stroke) {
        bench->drag = (drag){DRAG_BRUSH,
                             .stroke = stroke,
                             .start = start,
                             .anchor = bench->aim,
                             .eye = ed->viewer.eye,
                             .normal = hit.normal,
                             .offset = moved(hit.point, ed->viewer.eye, -1),
                             .reach = 3 * hit.distance};
    } else if (error.code == LOAM_ERROR_PENDING) {
        bench->drag.kind = DRAG_AWAITED;
        editor_say(ed, LOAM_LOG_NOTE, "The ground there is still on its way.");
    } else {
        editor_say(ed, LOAM_LOG_ERROR, error.message);
    }
}

void pointer_press(editor *ed)
{
    workbench *bench = &ed->bench;
    if (!pointer_is_tool(ed) || !bench->is_pointing || !editor_take_turn(ed)) {
        return;
    }
    pointer_move(ed, bench->pointer);
    if (bench_list(bench, LOAM_FIELD_POINTS)) {
        grip_point(ed);
    } else if (bench->is_aimed && bench->shape == LOAM_TARGET_RECT) {
        bench->drag = (drag){DRAG_RECT, .anchor = bench->aim, .former_target = *(target_values *)bench->target.values};
    } else if (bench->is_aimed) {
        begin_stroke(ed);
    }
}

void pointer_release(editor *ed)
{
    loam_stroke_end(ed->bench.drag.stroke);
    ed->bench.drag = (drag){.kind = DRAG_NONE};
}

bool pointer_cancel(editor *ed)
{
    workbench *bench = &ed->bench;
    const drag ended = bench->drag;
    pointer_release(ed);
    if (ended.kind == DRAG_BRUSH) {
        editor_take_back(ed, ended.start);
    } else if (ended.kind == DRAG_RECT) {
        form_load(&bench->target, &ended.former_target, false);
    } else if (ended.kind == DRAG_POINT) {
        bench->points[ended.point] = ended.anchor;
        bench->point_count -= ended.is_new_point;
    }
    return ended.kind != DRAG_NONE;
}

void pointer_pick(editor *ed)
{
    const loam_hit hit = loam_cast_ray(ed->world, LOAM_WHOLE_WORLD, viewer_ray(&ed->viewer, ed->bench.pointer));
    loam_terrain_info info = loam_terrain_info_defaults();
    if (loam_has_ground(hit.status) && ed->page == PAGE_TERRAIN &&
        loam_terrain_get_info(ed->world, hit.terrain, &info, NULL)) {
        editor_select(ed, info.parent.id ? info.parent : hit.terrain);
    }
}

void pointer_remove_point(editor *ed)
{
    workbench *bench = &ed->bench;
    if (ed->page == PAGE_TOOL && bench->point_count > 0 && editor_take_turn(ed)) {
        const int32_t under = pointer_point(ed);
        const int32_t point = under >= 0 ? under : bench->point_count - 1;
        bench->point_count--;
        memmove(bench->points + point, bench->points + point + 1,
                (size_t)(bench->point_count - point) * sizeof(loam_vec3));
    }
}
