// Fingers. The host makes one of them the pointer, so this is what two do, and the buttons that stand in for keys.
#include "screen.h"

#include "model/vectors.h"

/// Points that two fingers move to walk at full speed. Twice as far is a run.
#define STRIDE 40.0
/// Notches of the wheel that halve the distance.
#define NOTCHES_AN_OCTAVE 4.27
#define MARGIN 10.0f

steering touch_update(screen *view)
{
    editor *ed = view->ed;
    const ui_gesture now = view->input.gesture;
    const ui_gesture then = view->former_input.gesture.is_active ? view->former_input.gesture : now;
    // What the first finger began was no stroke, but the start of this.
    pointer_cancel(ed);
    pointer_leave(ed);
    view->grab = -1;
    if (now.twist != then.twist) {
        viewer_turn(&ed->viewer, then.twist - now.twist, 0);
    }
    if (ed->viewer.gait == GAIT_WALK) {
        const double forward = 2 * log2f(now.spread) - now.shift.y / STRIDE, right = now.shift.x / STRIDE;
        return (steering){clamp(forward, -1, 1), clamp(right, -1, 1), .is_fast = hypot(forward, right) > 2};
    }
    const ui_point shift = {now.shift.x - then.shift.x, now.shift.y - then.shift.y};
    viewer_pan(&ed->viewer, (spot){shift.x / view->size.x, shift.y / view->size.y});
    if (now.spread != then.spread) {
        viewer_zoom(&ed->viewer, ed->world, NOTCHES_AN_OCTAVE * log2f(now.spread / then.spread));
    }
    return (steering){0};
}

static bool show_button(const char *label, bool is_enabled)
{
    const bool is_pressed = ui_button(label, UI_PLAIN, 0, is_enabled);
    ui_beside(0);
    return is_pressed;
}

static void show_hint(const screen *view, ui_point foot)
{
    const editor *ed = view->ed;
    const char *one = !pointer_is_tool(ed) ? "looks" : ed->bench.shape == LOAM_TARGET_BRUSH ? "applies" : "marks";
    const char *two = ed->viewer.gait == GAIT_WALK ? "walk" : "move and zoom";
    ui_begin_box("hints", UI_CAPTION, foot, (ui_point){0.5f, 1}, (ui_point){0, 0});
    ui_text(UI_PLAIN, line_of("One finger %s, two %s", one, two).text);
    ui_end_box();
}

void touch_show_buttons(screen *view)
{
    editor *ed = view->ed;
    const bool is_free = !editor_is_busy(ed);
    const float bottom = view->corner.y + view->size.y - MARGIN;
    ui_begin_box("touch", UI_BARE, (ui_point){view->corner.x + MARGIN, bottom}, (ui_point){0, 1}, (ui_point){0, 0});
    if (show_button("Undo##touch", is_free && ed->undo_steps > 0)) {
        editor_undo(ed);
    }
    if (show_button("Redo##touch", is_free && ed->redo_steps > 0)) {
        editor_redo(ed);
    }
    if (pointer_is_tool(ed) && ed->bench.shape == LOAM_TARGET_BRUSH && !bench_list(&ed->bench, LOAM_FIELD_POINTS)) {
        const int smaller = show_button("Smaller", is_free), larger = show_button("Larger", is_free);
        if (smaller || larger) {
            bench_scale_radius(ed, 2 * (larger - smaller));
        }
    }
    ui_end_box();

    ui_begin_box("drawer", UI_BARE, (ui_point){view->input.size.x - MARGIN, bottom}, (ui_point){1, 1},
                 (ui_point){0, 0});
    view->hides_panel ^= ui_button(view->hides_panel ? "Tools" : "Hide", UI_PLAIN, 60, true);
    ui_end_box();

    view->has_gestured |= view->input.gesture.is_active;
    if (ed->selected.id && !view->has_gestured) {
        show_hint(view, (ui_point){view->corner.x + view->size.x / 2, bottom - ui_button_height()});
    }
}
