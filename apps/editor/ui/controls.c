// The mouse and keys over the landscape, and the lists that explain them.
#include "screen.h"

#include <math.h>

#define DEGREES_A_POINT 0.25

static void run_command(screen *view, int key)
{
    editor *ed = view->ed;
    const bool shift = view->input.shift;
    if (key == 's' && shift) {
        editor_ask(ed, QUESTION_SAVE_AS);
    } else if (key == 's') {
        editor_save(ed);
    } else if (key == 'n' || key == 'o' || key == 'q') {
        editor_leave(ed, key == 'n' ? DEPARTURE_NEW : key == 'o' ? DEPARTURE_OPEN : DEPARTURE_QUIT, NULL);
    } else if (ui_has_keyboard()) {
        return;
    } else if (key == 'y' || (key == 'z' && shift)) {
        editor_redo(ed);
    } else if (key == 'z') {
        editor_undo(ed);
    }
}

static void escape(screen *view)
{
    editor *ed = view->ed;
    if (editor_is_busy(ed)) {
        editor_cancel(ed);
    } else if (view->shows_keys) {
        view->shows_keys = false;
    } else if (!pointer_cancel(ed)) {
        editor_select(ed, ed->selected);
    }
}

static void run_key(screen *view, int key)
{
    editor *ed = view->ed;
    switch (key) {
    case '1':
    case '2':
    case '3':
        editor_set_gait(ed, (gait)(key - '1'));
        break;
    case 'f':
        viewer_frame(&ed->viewer, ed->world, ed->selected);
        break;
    case 't':
        editor_select(ed, ed->selected);
        view->wants_search = ed->page == PAGE_TERRAIN;
        view->hides_panel = false;
        break;
    case 'b':
    case 'c':
        bodies_drop(ed, key == 'b' ? LOAM_BODY_BALL : LOAM_BODY_BOX);
        break;
    case 'x':
        bodies_clear(ed);
        break;
    case 'l':
        view->scene.has_headlamp = !view->scene.has_headlamp;
        break;
    case 'h':
        view->hides_panel = !view->hides_panel;
        break;
    case '[':
    case ']':
        bench_scale_radius(ed, key == ']' ? 1 : -1);
        break;
    case '-':
    case '=':
        bench_scale_strength(ed, key == '=' ? 1 : -1);
        break;
    case UI_KEY_ENTER:
        bench_apply(ed);
        break;
    case UI_KEY_BACKSPACE:
    case UI_KEY_DELETE:
        pointer_remove_point(ed);
        break;
    case UI_KEY_ESCAPE:
        escape(view);
        break;
    default:
        view->shows_keys ^= key == UI_KEY_F1;
        view->shows_figures ^= key == UI_KEY_F3;
        view->wants_screenshot |= key == UI_KEY_F12;
    }
}

static void move_camera(screen *view, ui_point shift)
{
    viewer *eye = &view->ed->viewer;
    view->grab_has_moved |= shift.x != 0 || shift.y != 0;
    if (view->grab == UI_MIDDLE_BUTTON || (view->input.shift && eye->gait == GAIT_ORBIT)) {
        viewer_pan(eye, (spot){shift.x / view->size.x, shift.y / view->size.y});
    } else if (shift.x != 0 || shift.y != 0) {
        viewer_turn(eye, shift.x * DEGREES_A_POINT, -shift.y * DEGREES_A_POINT);
    }
}

static void turn_wheel(screen *view, double notches)
{
    if (view->input.control) {
        bench_scale_radius(view->ed, notches);
    } else if (view->input.shift) {
        bench_scale_strength(view->ed, notches);
    } else {
        viewer_zoom(&view->ed->viewer, view->ed->world, notches);
    }
}

static void follow_buttons(screen *view, bool is_over_land)
{
    editor *ed = view->ed;
    if (view->grab >= 0 && !view->input.buttons[view->grab]) {
        if (view->grab_is_tool) {
            pointer_release(ed);
        } else if (view->grab == UI_MAIN_BUTTON && !view->grab_has_moved) {
            pointer_pick(ed);
        }
        view->grab = -1;
    }
    for (int button = 0; button < UI_BUTTON_COUNT && is_over_land && view->grab < 0; button++) {
        if (view->input.buttons[button] && !view->former_input.buttons[button]) {
            view->grab = button;
            view->grab_has_moved = false;
            view->grab_is_tool = button == UI_MAIN_BUTTON && pointer_is_tool(ed);
            if (view->grab_is_tool) {
                pointer_press(ed);
            }
        }
    }
}

static void follow_pointer(screen *view)
{
    const ui_input *input = &view->input;
    const ui_point shift = {input->pointer.x - view->former_input.pointer.x,
                            input->pointer.y - view->former_input.pointer.y};
    const bool is_over_land = input->has_pointer && !ui_has_pointer() && view->ed->question == QUESTION_NONE;
    if (view->grab >= 0 && !view->grab_is_tool) {
        move_camera(view, shift);
    }
    if (is_over_land && input->wheel != 0) {
        turn_wheel(view, input->wheel);
    }
    // A brush that is held still stays put, though the ground that it raises comes towards the eye.
    if (!is_over_land) {
        pointer_leave(view->ed);
    } else if (shift.x != 0 || shift.y != 0 || view->ed->bench.drag.kind == DRAG_NONE) {
        pointer_move(view->ed, (spot){(input->pointer.x - view->corner.x) / view->size.x,
                                      (input->pointer.y - view->corner.y) / view->size.y});
    }
    follow_buttons(view, is_over_land);
}

steering controls_update(screen *view)
{
    const ui_input *input = &view->input;
    if (input->gesture.is_active) {
        return touch_update(view);
    }
    follow_pointer(view);
    if (input->control && view->ed->question == QUESTION_NONE) {
        run_command(view, input->pressed_key);
    }
    if (input->control || ui_has_keyboard() || view->ed->question != QUESTION_NONE) {
        return (steering){0};
    }
    run_key(view, input->pressed_key);
    // A key counts for the time that has passed only if it was already down when that began.
    const bool *keys = view->former_input.control ? input->keys : view->former_input.keys;
    return (steering){.forward = (keys['w'] || keys[UI_KEY_UP]) - (keys['s'] || keys[UI_KEY_DOWN]),
                      .right = (keys['d'] || keys[UI_KEY_RIGHT]) - (keys['a'] || keys[UI_KEY_LEFT]),
                      .up = (keys['e'] || keys[' ']) - keys['q'],
                      .is_fast = input->shift};
}

typedef struct hint {
    const char *keys, *effect;
} hint;

static const hint *tool_hints(const editor *ed)
{
    static const hint points[] = {
        {"Click", "add a point"}, {"Drag", "move it"}, {"Del", "remove it"}, {"Enter", "apply"}, {NULL, NULL}};
    static const hint brush[] = {
        {"Drag", "apply"}, {"[ ]", "size"}, {"- =", "strength"}, {"Esc", "cancel"}, {NULL, NULL}};
    static const hint plain_brush[] = {{"Drag", "apply"}, {"[ ]", "size"}, {"Esc", "cancel"}, {NULL, NULL}};
    static const hint rectangle[] = {{"Drag", "mark a rectangle"}, {"Enter", "apply"}, {NULL, NULL}};
    if (bench_list(&ed->bench, LOAM_FIELD_POINTS)) {
        return points;
    }
    return ed->bench.shape != LOAM_TARGET_BRUSH ? rectangle : bench_strength_key(&ed->bench) ? brush : plain_brush;
}

// Shows as many as fit.
static void show_hint_row(const hint *hints, float room)
{
    for (const hint *next = hints; next->keys; next++) {
        room -= ui_text_width(next->keys) + ui_text_width(next->effect) + 24;
        if (room < 0) {
            return;
        }
        if (next != hints) {
            ui_beside(0);
        }
        ui_text(UI_ACCENT, next->keys);
        ui_beside(0);
        ui_text(UI_PLAIN, line_of("%s%s", next->effect, next[1].keys ? "  " : "").text);
    }
}

void controls_show_hints(const screen *view)
{
    static const hint gaits[][6] = {
        {{"F1", "all keys"}, {"WASD", "walk"}, {"Right drag", "look"}, {"Space", "jump"}, {"Shift", "run"}},
        {{"F1", "all keys"}, {"WASD", "fly"}, {"Right drag", "look"}, {"Q E", "down, up"}, {"Shift", "faster"}},
        {{"F1", "all keys"}, {"Right drag", "orbit"}, {"Wheel", "zoom"}, {"WASD", "move"}, {"1", "walk"}},
    };
    if (!view->ed->selected.id || view->shows_keys) {
        return;
    }
    const ui_point place = {view->corner.x + view->size.x / 2, view->input.size.y - 10};
    ui_begin_box("hints", UI_CAPTION, place, (ui_point){0.5f, 1}, (ui_point){0, 0});
    if (pointer_is_tool(view->ed)) {
        show_hint_row(tool_hints(view->ed), view->size.x - 30);
    }
    show_hint_row(gaits[view->ed->viewer.gait], view->size.x - 30);
    ui_end_box();
}

void controls_show_keys(screen *view)
{
    static const hint keys[] = {
        {"1, 2, 3", "Walk, fly, orbit"},
        {"W A S D, arrows", "Move; faster with Shift"},
        {"Space, E, Q", "Jump or rise, and sink"},
        {"Right drag", "Look round"},
        {"Middle drag, wheel", "Pan, zoom"},
        {"F", "Frame the terrain"},
        {"L", "Headlamp, for caves"},
        {"T", "Search the tools"},
        {"Drag, Enter", "Use the tool, apply it"},
        {"[ ], Ctrl+wheel", "Brush size"},
        {"- =, Shift+wheel", "Strength"},
        {"Delete", "Remove a path's point"},
        {"Escape", "Cancel, or put the tool away"},
        {"Ctrl+Z, Ctrl+Y", "Undo, redo"},
        {"H, F3, F12", "Panel, figures, screenshot"},
        {"B, C, X", "Drop a ball or crate; clear"},
    };
    const ui_point place = {view->corner.x + view->size.x / 2, view->corner.y + view->size.y / 2};
    ui_begin_box("keys", UI_CARD, place, (ui_point){0.5f, 0.5f}, (ui_point){380, 0});
    ui_heading("Keys");
    for (const hint *next = keys; next < keys + COUNT_OF(keys) - !bodies_are_available(); next++) {
        ui_text(UI_ACCENT, next->keys);
        ui_beside(160);
        ui_text(UI_PLAIN, next->effect);
    }
    view->shows_keys = !ui_button("Close", UI_PLAIN, -1, true);
    ui_end_box();
}
