#include "ui/input/hints.h"

#include "model/common/array.h"
#include "model/physics/bodies.h"

typedef struct hint {
    const char *keys, *effect;
} hint;

static const hint *tool_hints(const tool_state *tool)
{
    static const hint points[] = {
        {"Click", "add a point"}, {"Drag", "move it"}, {"Del", "remove it"}, {"Enter", "apply"}, {NULL, NULL}};
    static const hint brush[] = {
        {"Drag", "apply"}, {"[ ]", "size"}, {"- =", "strength"}, {"Esc", "cancel"}, {NULL, NULL}};
    static const hint plain_brush[] = {{"Drag", "apply"}, {"[ ]", "size"}, {"Esc", "cancel"}, {NULL, NULL}};
    static const hint rectangle[] = {{"Drag", "mark a rectangle"}, {"Enter", "apply"}, {NULL, NULL}};
    if (tool_takes_path(tool)) {
        return points;
    }
    return tool->shape != LOAM_TARGET_BRUSH ? rectangle : tool_strength_key(tool) ? brush : plain_brush;
}

// Shows as many hints as fit in `room`. The list ends in a hint with no keys.
static void show_hints(const hint *hints, float room)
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
        ui_text(UI_PLAIN, format_line("%s%s", next->effect, next[1].keys ? "  " : "").text);
    }
}

void hints_show_row(const pointer_state *pointer, const window_layout *layout)
{
    static const hint by_mode[][6] = {
        {{"F1", "all keys"}, {"WASD", "walk"}, {"Right drag", "look"}, {"Space", "jump"}, {"Shift", "run"}},
        {{"F1", "all keys"}, {"WASD", "fly"}, {"Right drag", "look"}, {"Q E", "down, up"}, {"Shift", "faster"}},
        {{"F1", "all keys"}, {"Right drag", "orbit"}, {"Wheel", "zoom"}, {"WASD", "move"}, {"1", "walk"}},
    };
    const ui_point place = {layout->viewport_corner.x + layout->viewport_size.x / 2, layout->window_size.y - 10};
    ui_begin_box("hints", UI_CAPTION, place, (ui_point){0.5f, 1}, (ui_point){0, 0});
    if (pointer_works_tool(pointer)) {
        show_hints(tool_hints(pointer->tool), layout->viewport_size.x - 30);
    }
    show_hints(by_mode[pointer->viewer->mode], layout->viewport_size.x - 30);
    ui_end_box();
}

bool hints_show_keys(const window_layout *layout)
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
    const ui_point place = layout_to_window(layout, (viewport_point){0.5, 0.5});
    ui_begin_box("keys", UI_CARD, place, (ui_point){0.5f, 0.5f}, (ui_point){380, 0});
    ui_heading("Keys");
    // The last row is for bodies, which need Bullet.
    for (const hint *next = keys; next < keys + COUNT_OF(keys) - !bodies_are_available(); next++) {
        ui_text(UI_ACCENT, next->keys);
        ui_beside(160);
        ui_text(UI_PLAIN, next->effect);
    }
    const bool is_closed = ui_button("Close", UI_PLAIN, -1, true);
    ui_end_box();
    return !is_closed;
}
