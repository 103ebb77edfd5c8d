#include "ui/screen.h"

#include "ui/input/hints.h"
#include "ui/overlays.h"
#include "ui/viewport/screenshot.h"

#include <math.h>

/// A task gets a progress bar and dims the panel only after this many seconds, so that quick ones cause no flicker.
#define NOTICEABLE_SECONDS 0.2

// Gives each part of the interface the parts that it uses.
static void connect_parts(screen *view, editor *ed)
{
    view->scene = (scene_state){.messages = &ed->messages,
                                .document = &ed->document,
                                .drag = &ed->drag,
                                .viewer = &ed->viewer,
                                .bodies = &ed->bodies};
    view->menus = (menu_bar){.document = &ed->document,
                             .tasks = &ed->tasks,
                             .selection = &ed->selection,
                             .prompt = &ed->prompt,
                             .viewer = &ed->viewer,
                             .history = &ed->history,
                             .bodies = &ed->bodies,
                             .files = &ed->files,
                             .layout = &view->layout,
                             .ui = &view->ui,
                             .scene = &view->scene.options};
    view->panel = (side_panel){.tasks = &ed->tasks,
                               .selection = &ed->selection,
                               .prompt = &ed->prompt,
                               .tool = &ed->tool,
                               .generator = &ed->generator,
                               .importer = &ed->importer,
                               .properties = &ed->properties,
                               .exporter = &ed->exporter,
                               .layout = &view->layout,
                               .ui = &view->ui};
    view->dialogs = (dialog_state){.document = &ed->document,
                                   .selection = &ed->selection,
                                   .prompt = &ed->prompt,
                                   .recovery = &ed->recovery,
                                   .layout = &view->layout,
                                   .ui = &view->ui};
    view->mouse = (mouse_controls){.prompt = &ed->prompt,
                                   .viewer = &ed->viewer,
                                   .tool = &ed->tool,
                                   .pointer = &ed->pointer,
                                   .layout = &view->layout};
    view->keyboard = (keyboard_controls){.tasks = &ed->tasks,
                                         .selection = &ed->selection,
                                         .prompt = &ed->prompt,
                                         .viewer = &ed->viewer,
                                         .tool = &ed->tool,
                                         .pointer = &ed->pointer,
                                         .history = &ed->history,
                                         .bodies = &ed->bodies,
                                         .files = &ed->files,
                                         .ui = &view->ui,
                                         .scene = &view->scene.options};
    view->touch = (touch_controls){.document = &ed->document,
                                   .tasks = &ed->tasks,
                                   .selection = &ed->selection,
                                   .viewer = &ed->viewer,
                                   .tool = &ed->tool,
                                   .pointer = &ed->pointer,
                                   .history = &ed->history,
                                   .layout = &view->layout,
                                   .ui = &view->ui};
}

void screen_init(screen *view, editor *ed, loam_gl_loader *load, quality wanted)
{
    *view = (screen){.ed = ed};
    connect_parts(view, ed);
    scene_init(&view->scene, load, wanted);
    ed->on_close = scene_close;
    ed->on_close_context = &view->scene;
}

void screen_free(screen *view)
{
    scene_free(&view->scene);
    dialogs_free(&view->dialogs);
}

void screen_restore(screen *view)
{
    ui_restore();
    scene_restore(&view->scene);
    view->panel.preview = (preview_texture){0};
}

static void show_menus_and_panel(screen *view)
{
    window_layout *layout = &view->layout;
    const float menu_height = menus_show(&view->menus);
    layout_update(layout, menu_height, view->ui.hides_panel);
    view->ed->viewer.aspect = layout->viewport_size.x / layout->viewport_size.y;
    if (!view->ui.hides_panel) {
        panel_show(&view->panel, view->busy_seconds > NOTICEABLE_SECONDS);
    }
}

static void show_dialog(screen *view, const ui_input *input)
{
    const dialog_reply reply = dialogs_show(&view->dialogs, input->pressed_key == UI_KEY_ESCAPE);
    if (reply.path.text[0]) {
        editor_answer_path(view->ed, reply.path.text);
    } else if (reply.is_given) {
        editor_answer(view->ed, reply.answer);
    }
}

// Returns how the user steers the camera.
static steering handle_input(screen *view, const ui_input *input)
{
    if (input->gesture.is_active) {
        mouse_let_go(&view->mouse);
        return touch_update(&view->touch, input->gesture, view->former_input.gesture);
    }
    mouse_update(&view->mouse, input, &view->former_input);
    return keyboard_update(&view->keyboard, input, &view->former_input);
}

static void show_overlays(screen *view, double seconds)
{
    editor *ed = view->ed;
    overlays_show_outline(&ed->pointer, view->layout);
    if (ui_is_touched()) {
        touch_show_buttons(&view->touch);
    } else if (ed->selection.terrain.id && !view->ui.shows_keys) {
        hints_show_row(&ed->pointer, &view->layout);
    }
    overlays_show_messages(&ed->messages, &view->layout);
    view->busy_seconds = tasks_are_busy(&ed->tasks) ? view->busy_seconds + fmin(seconds, 0.1) : 0;
    if (view->busy_seconds > NOTICEABLE_SECONDS) {
        overlays_show_progress(&ed->tasks, &view->layout);
    }
    if (view->ui.shows_stats) {
        overlays_show_stats(&view->scene, &ed->pointer, &view->layout, view->frame_seconds);
    }
    if (view->ui.shows_keys) {
        view->ui.shows_keys = hints_show_keys(&view->layout);
    }
}

bool screen_update(screen *view, const ui_input *input, float pixels_per_point)
{
    view->layout.window_size = input->size;
    view->pixels_per_point = pixels_per_point;
    view->frame_seconds += (input->seconds - view->frame_seconds) / 8;
    const bool was_typing = ui_has_keyboard() || ui_has_popup();
    ui_begin_frame(input, pixels_per_point);
    show_menus_and_panel(view);
    const bool was_asking = prompt_is_open(&view->ed->prompt);
    show_dialog(view, input);

    // A key that has just closed a text box, a menu or a dialog must not also run a shortcut.
    ui_input remaining = *input;
    remaining.pressed_key = was_asking || (was_typing && !input->control) ? 0 : input->pressed_key;
    const bool is_active = editor_update(view->ed, handle_input(view, &remaining), input->seconds);
    view->former_input = remaining;

    show_overlays(view, input->seconds);
    ui_end_frame();
    return is_active;
}

bool screen_paint(screen *view, bool has_same_widgets)
{
    const float scale = view->pixels_per_point;
    const ui_point corner = view->layout.viewport_corner, size = view->layout.viewport_size;
    const uint32_t former_count = view->scene.draw_count;
    const bool is_active =
        scene_draw(&view->scene, (loam_extent){(int32_t)ceilf(size.x * scale), (int32_t)ceilf(size.y * scale)});
    if (view->ui.wants_screenshot) {
        view->ui.wants_screenshot = false;
        screenshot_save(&view->scene);
    }
    if (has_same_widgets && view->scene.draw_count == former_count) {
        return is_active;
    }
    const float below = view->layout.window_size.y - corner.y - size.y;
    scene_show(&view->scene, (loam_extent){(int32_t)(corner.x * scale), (int32_t)(below * scale)});
    ui_paint();
    return is_active;
}
