#include "ui/input/touch.h"

#include "model/common/vectors.h"

#include <assert.h>

/// Two fingers that have moved this many points walk at full speed. At twice the distance they run.
#define FULL_SPEED_SHIFT 40.0
/// The notches of the mouse wheel that halve the distance to the ground.
#define NOTCHES_PER_HALVING 4.27
#define MARGIN 10.0f

steering touch_update(touch_controls *touch, ui_gesture now, ui_gesture last_frame)
{
    assert(now.is_active);
    const ui_gesture then = last_frame.is_active ? last_frame : now;
    touch->has_gestured = true;
    // The first finger may have begun a stroke before the second came down. The user did not mean it, so revert it.
    pointer_cancel(touch->pointer);
    pointer_leave(touch->pointer);
    if (now.twist != then.twist) {
        viewer_turn(touch->viewer, then.twist - now.twist, 0);
    }
    if (touch->viewer->mode == CAMERA_WALK) {
        const double forward = 2 * log2f(now.spread) - now.shift.y / FULL_SPEED_SHIFT,
                     right = now.shift.x / FULL_SPEED_SHIFT;
        return (steering){clamp(forward, -1, 1), clamp(right, -1, 1), .is_fast = hypot(forward, right) > 2};
    }
    const ui_point shift = {now.shift.x - then.shift.x, now.shift.y - then.shift.y};
    viewer_pan(touch->viewer, layout_shift_to_viewport(touch->layout, shift));
    if (now.spread != then.spread) {
        viewer_zoom(touch->viewer, touch->document->world, NOTCHES_PER_HALVING * log2f(now.spread / then.spread));
    }
    return (steering){0};
}

static bool show_button(const char *label, bool is_enabled)
{
    const bool is_pressed = ui_button(label, UI_PLAIN, 0, is_enabled);
    ui_beside(0);
    return is_pressed;
}

static void show_hint(const touch_controls *touch, ui_point foot)
{
    const char *one = !pointer_works_tool(touch->pointer)       ? "looks"
                      : touch->tool->shape == LOAM_TARGET_BRUSH ? "applies"
                                                                : "marks";
    const char *two = touch->viewer->mode == CAMERA_WALK ? "walk" : "move and zoom";
    ui_begin_box("hints", UI_CAPTION, foot, (ui_point){0.5f, 1}, (ui_point){0, 0});
    ui_text(UI_PLAIN, format_line("One finger %s, two %s", one, two).text);
    ui_end_box();
}

void touch_show_buttons(const touch_controls *touch)
{
    const window_layout *layout = touch->layout;
    const bool is_free = !tasks_are_busy(touch->tasks);
    const float bottom = layout->viewport_corner.y + layout->viewport_size.y - MARGIN;
    ui_begin_box("touch", UI_BARE, (ui_point){layout->viewport_corner.x + MARGIN, bottom}, (ui_point){0, 1},
                 (ui_point){0, 0});
    if (show_button("Undo##touch", is_free && touch->document->undo_steps > 0)) {
        history_undo(touch->history);
    }
    if (show_button("Redo##touch", is_free && touch->document->redo_steps > 0)) {
        history_redo(touch->history);
    }
    if (pointer_works_tool(touch->pointer) && touch->tool->shape == LOAM_TARGET_BRUSH &&
        !tool_takes_path(touch->tool)) {
        const int smaller = show_button("Smaller", is_free), larger = show_button("Larger", is_free);
        if (smaller || larger) {
            tool_scale_radius(touch->tool, 2 * (larger - smaller));
        }
    }
    ui_end_box();

    ui_begin_box("drawer", UI_BARE, (ui_point){layout->window_size.x - MARGIN, bottom}, (ui_point){1, 1},
                 (ui_point){0, 0});
    touch->ui->hides_panel ^= ui_button(touch->ui->hides_panel ? "Tools" : "Hide", UI_PLAIN, 60, true);
    ui_end_box();

    if (touch->selection->terrain.id && !touch->has_gestured) {
        show_hint(touch,
                  (ui_point){layout->viewport_corner.x + layout->viewport_size.x / 2, bottom - ui_button_height()});
    }
}
