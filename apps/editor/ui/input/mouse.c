#include "ui/input/mouse.h"

#define DEGREES_PER_POINT 0.25

static void move_camera(mouse_controls *mouse, const ui_input *input, ui_point shift)
{
    mouse->has_moved |= shift.x != 0 || shift.y != 0;
    if (mouse->button == UI_MIDDLE_BUTTON || (input->shift && mouse->viewer->mode == CAMERA_ORBIT)) {
        viewer_pan(mouse->viewer, layout_shift_to_viewport(mouse->layout, shift));
    } else if (shift.x != 0 || shift.y != 0) {
        viewer_turn(mouse->viewer, shift.x * DEGREES_PER_POINT, -shift.y * DEGREES_PER_POINT);
    }
}

static void turn_wheel(mouse_controls *mouse, const ui_input *input)
{
    if (input->control) {
        tool_scale_radius(mouse->tool, input->wheel);
    } else if (input->shift) {
        tool_scale_strength(mouse->tool, input->wheel);
    } else {
        viewer_zoom(mouse->viewer, mouse->pointer->document->world, input->wheel);
    }
}

static void release_button(mouse_controls *mouse)
{
    if (mouse->works_tool) {
        pointer_release(mouse->pointer);
    } else if (mouse->button == UI_MAIN_BUTTON && !mouse->has_moved) {
        pointer_pick(mouse->pointer);
    }
    mouse->is_held = false;
}

static void press_button(mouse_controls *mouse, ui_mouse_button button)
{
    mouse->is_held = true;
    mouse->button = button;
    mouse->has_moved = false;
    mouse->works_tool = button == UI_MAIN_BUTTON && pointer_works_tool(mouse->pointer);
    if (mouse->works_tool) {
        pointer_press(mouse->pointer);
    }
}

void mouse_update(mouse_controls *mouse, const ui_input *input, const ui_input *former)
{
    const ui_point shift = {input->pointer.x - former->pointer.x, input->pointer.y - former->pointer.y};
    const bool is_in_viewport = input->has_pointer && !ui_has_pointer() && !prompt_is_open(mouse->prompt);
    if (mouse->is_held && !mouse->works_tool) {
        move_camera(mouse, input, shift);
    }
    if (is_in_viewport && input->wheel != 0) {
        turn_wheel(mouse, input);
    }
    // During a drag the aim changes only when the mouse moves. So a brush that is held still stays put, although the
    // ground that it raises comes towards the eye.
    if (!is_in_viewport) {
        pointer_leave(mouse->pointer);
    } else if (shift.x != 0 || shift.y != 0 || mouse->pointer->drag->kind == DRAG_NONE) {
        pointer_move(mouse->pointer, layout_to_viewport(mouse->layout, input->pointer));
    }
    if (mouse->is_held && !input->buttons[mouse->button]) {
        release_button(mouse);
    }
    for (int button = 0; button < UI_BUTTON_COUNT && is_in_viewport && !mouse->is_held; button++) {
        if (input->buttons[button] && !former->buttons[button]) {
            press_button(mouse, (ui_mouse_button)button);
        }
    }
}

void mouse_let_go(mouse_controls *mouse)
{
    mouse->is_held = false;
}
