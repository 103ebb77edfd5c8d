#include "model/editing/pointer.h"

#include "model/common/vectors.h"
#include "model/editing/drape.h"

#include <assert.h>
#include <string.h>

/// The distance between the dabs of a stroke, in brush radii.
#define DAB_SPACING 0.25
/// A longer jump, in radii, is ignored. Otherwise a pointer that slips off a near ridge onto a far one would drag the
/// brush over everything between them.
#define LONGEST_JUMP 40.0
/// The largest radii, in cells, of a surface brush and of a 3D brush that can be dragged. A stroke runs between frames
/// and would stall them, so a larger brush is applied as a task, once for each click.
#define LARGEST_DRAGGED_RADIUS 256.0
#define LARGEST_DRAGGED_BALL 32.0
/// How near the pointer must be to a control point to grab it, as a share of the viewport's height.
#define GRAB_DISTANCE 0.02

bool pointer_works_tool(const pointer_state *pointer)
{
    return pointer->selection->page == PAGE_TOOL &&
           (pointer->tool->shape != LOAM_TARGET_WHOLE || tool_takes_path(pointer->tool));
}

static double brush_radius(const pointer_state *pointer)
{
    return ((const target_values *)pointer->tool->target.values)->radius;
}

// Writes a place into a field of the target's form.
static void type_place(pointer_state *pointer, const char *key, loam_vec3 local)
{
    const int digits = selection_info(pointer->selection).cell.x < 0.5 ? 3 : 1;
    form_print(&pointer->tool->target, key, "%.*f, %.*f", digits, local.x, digits, local.z);
}

// When caves are selected the ray goes against their heightfield, whose surface may be in front of them.
static loam_hit cast_at_selection(const pointer_state *pointer)
{
    return loam_cast_ray(pointer->document->world, selection_parent_or_self(pointer->selection),
                         viewer_ray(pointer->viewer, pointer->place));
}

// If a 3D brush followed the surface that it digs, the least movement would drill through a hill. So it slides on a
// plane that moves with the eye, and walking forwards with the button held digs a tunnel.
static loam_hit cast_at_drag_plane(const pointer_state *pointer)
{
    const drag_details *held = &pointer->held;
    const loam_ray ray = viewer_ray(pointer->viewer, pointer->place);
    const double length = sqrt(dot(ray.direction, ray.direction));
    const double along = dot(held->plane.offset, held->plane.normal) / dot(ray.direction, held->plane.normal);
    const double distance = along > 0 ? fmin(along * length, held->plane.reach) : held->plane.reach;
    loam_vec3 point = add_scaled(ray.origin, ray.direction, distance / length);
    // Lift a brush that would reach below a walker's feet, or a tunnel dug while looking level would keep sinking.
    if (pointer->viewer->mode == CAMERA_WALK) {
        point.y += fmin(fmax(brush_radius(pointer) - EYE_HEIGHT, 0),
                        distance_between(pointer->viewer->eye, held->plane.start_eye));
    }
    return (loam_hit){.status = LOAM_EXACT, .point = point};
}

// Stamps, and brush-only tools such as those for regions and felling, act once for each click. So do large brushes.
static bool is_applied_once(const pointer_state *pointer, const loam_edit *edit)
{
    const tool_state *tool = pointer->tool;
    const loam_vec2 cell = selection_info(pointer->selection).cell;
    const double largest = (tool->is_in_volume ? LARGEST_DRAGGED_BALL : LARGEST_DRAGGED_RADIUS) * fmin(cell.x, cell.z);
    return tool_takes_stamp(tool) || !(tool->current->targets >> LOAM_TARGET_RECT & 1) || edit->target.radius > largest;
}

static void begin_stroke(pointer_state *pointer)
{
    assert(pointer->is_on_terrain && pointer->drag->kind == DRAG_NONE);
    tool_state *tool = pointer->tool;
    type_place(pointer, "centre", pointer->aim);
    form_print(&tool->target, "height", tool->is_in_volume ? "%.2f" : "auto", pointer->aim.y);
    const loam_hit hit = cast_at_selection(pointer);
    const text_line problem = tool_problem(tool);
    if (problem.text[0]) {
        messages_post(pointer->messages, LOAM_LOG_WARNING, "%s", problem.text);
        return;
    }
    const loam_edit edit = tool_edit(tool);
    if (is_applied_once(pointer, &edit)) {
        tool_apply(tool);
        return;
    }
    loam_error error;
    const checkpoint start = document_checkpoint(pointer->document);
    loam_stroke *stroke = loam_stroke_begin(pointer->document->world, &edit, DAB_SPACING, &error);
    if (stroke) {
        const loam_vec3 eye = pointer->viewer->eye;
        *pointer->drag = (drag_state){DRAG_BRUSH, stroke};
        pointer->held = (drag_details){.anchor = pointer->aim,
                                       .start = start,
                                       .plane = {eye, hit.normal, add_scaled(hit.point, eye, -1), 3 * hit.distance}};
    } else if (error.code == LOAM_ERROR_PENDING) {
        pointer->drag->kind = DRAG_PENDING_BRUSH;
        messages_post(pointer->messages, LOAM_LOG_NOTE, "The ground there is still on its way.");
    } else {
        messages_post_error(pointer->messages, &error);
    }
}

static void continue_stroke(pointer_state *pointer)
{
    if (distance_between(pointer->aim, pointer->held.anchor) > LONGEST_JUMP * brush_radius(pointer)) {
        return;
    }
    loam_error error;
    pointer->held.anchor = pointer->aim;
    if (!loam_stroke_move(pointer->drag->stroke, pointer->aim, &error) && error.code != LOAM_ERROR_PENDING) {
        messages_post_error(pointer->messages, &error);
        drag_end(pointer->drag);
    }
}

static void continue_drag(pointer_state *pointer)
{
    switch (pointer->drag->kind) {
    case DRAG_NONE:
        break;
    case DRAG_PENDING_BRUSH:
        pointer->drag->kind = DRAG_NONE;
        begin_stroke(pointer);
        break;
    case DRAG_BRUSH:
        continue_stroke(pointer);
        break;
    case DRAG_RECT:
        type_place(pointer, "from", pointer->held.anchor);
        type_place(pointer, "to", pointer->aim);
        break;
    case DRAG_POINT:
        assert(pointer->held.point >= 0 && pointer->held.point < MOST_POINTS);
        pointer->tool->points[pointer->held.point] = (loam_vec3){pointer->aim.x, NAN, pointer->aim.z};
        break;
    }
}

void pointer_move(pointer_state *pointer, viewport_point place)
{
    pointer->place = place;
    pointer->is_in_viewport = true;
    pointer->is_on_terrain = false;
    if (!selection_exists(pointer->selection)) {
        return;
    }
    const bool slides = pointer->drag->kind == DRAG_BRUSH && pointer->tool->is_in_volume;
    const loam_hit hit = slides ? cast_at_drag_plane(pointer) : cast_at_selection(pointer);
    if (!loam_has_ground(hit.status)) {
        return;
    }
    const loam_terrain_info info = selection_info(pointer->selection);
    pointer->is_on_terrain = true;
    pointer->aim = loam_to_local(&info.transform, hit.point);
    continue_drag(pointer);
}

void pointer_leave(pointer_state *pointer)
{
    drag_end(pointer->drag);
    pointer->is_in_viewport = pointer->is_on_terrain = false;
}

int32_t pointer_hovered_point(const pointer_state *pointer)
{
    int32_t nearest = -1;
    double least = GRAB_DISTANCE;
    for (int32_t i = 0; pointer->is_in_viewport && i < pointer->tool->point_count; i++) {
        viewport_point place;
        if (drape_project(pointer->selection, pointer->viewer, pointer->tool->points[i], &place)) {
            const double gap =
                hypot((place.x - pointer->place.x) * pointer->viewer->aspect, place.y - pointer->place.y);
            nearest = gap < least ? i : nearest;
            least = fmin(least, gap);
        }
    }
    return nearest;
}

// Grabs the control point under the pointer, or else adds one at the end of the path and grabs that.
static void grab_point(pointer_state *pointer)
{
    tool_state *tool = pointer->tool;
    int32_t point = pointer_hovered_point(pointer);
    const bool is_new = point < 0;
    if (is_new && (!pointer->is_on_terrain || tool->point_count == MOST_POINTS)) {
        return;
    }
    if (is_new) {
        point = tool->point_count++;
        tool->points[point] = (loam_vec3){pointer->aim.x, NAN, pointer->aim.z};
    }
    pointer->drag->kind = DRAG_POINT;
    pointer->held = (drag_details){.anchor = tool->points[point], .point = point, .is_new_point = is_new};
}

void pointer_press(pointer_state *pointer)
{
    const tool_state *tool = pointer->tool;
    if (!pointer_works_tool(pointer) || !pointer->is_in_viewport || !tasks_claim_world(pointer->tasks)) {
        return;
    }
    pointer_move(pointer, pointer->place);
    if (tool_takes_path(tool)) {
        grab_point(pointer);
    } else if (pointer->is_on_terrain && tool->shape == LOAM_TARGET_RECT) {
        pointer->drag->kind = DRAG_RECT;
        pointer->held =
            (drag_details){.anchor = pointer->aim, .former_target = *(const target_values *)tool->target.values};
    } else if (pointer->is_on_terrain) {
        begin_stroke(pointer);
    }
}

void pointer_release(pointer_state *pointer)
{
    drag_end(pointer->drag);
}

bool pointer_cancel(pointer_state *pointer)
{
    const drag_kind ended = pointer->drag->kind;
    const drag_details *held = &pointer->held;
    drag_end(pointer->drag);
    if (ended == DRAG_BRUSH) {
        document_roll_back(pointer->document, held->start);
    } else if (ended == DRAG_RECT) {
        form_load(&pointer->tool->target, &held->former_target, false);
    } else if (ended == DRAG_POINT) {
        pointer->tool->points[held->point] = held->anchor;
        pointer->tool->point_count -= held->is_new_point;
    }
    return ended != DRAG_NONE;
}

void pointer_pick(pointer_state *pointer)
{
    const loam_world *world = pointer->document->world;
    const loam_hit hit = loam_cast_ray(world, LOAM_WHOLE_WORLD, viewer_ray(pointer->viewer, pointer->place));
    loam_terrain_info info = loam_terrain_info_defaults();
    if (loam_has_ground(hit.status) && pointer->selection->page == PAGE_TERRAIN &&
        loam_terrain_get_info(world, hit.terrain, &info, NULL)) {
        selection_select(pointer->selection, info.parent.id ? info.parent : hit.terrain);
    }
}

void pointer_remove_point(pointer_state *pointer)
{
    tool_state *tool = pointer->tool;
    if (pointer->selection->page == PAGE_TOOL && tool->point_count > 0 && tasks_claim_world(pointer->tasks)) {
        const int32_t hovered = pointer_hovered_point(pointer);
        const int32_t point = hovered >= 0 ? hovered : tool->point_count - 1;
        tool->point_count--;
        memmove(tool->points + point, tool->points + point + 1,
                (size_t)(tool->point_count - point) * sizeof(loam_vec3));
    }
}
