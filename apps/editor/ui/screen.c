#include "screen.h"

#include <math.h>
#include <stdlib.h>

/// Seconds that a task must take before it is worth a progress bar.
#define NOTICEABLE 0.2
#define MARGIN 12.0f
#define PANEL_WIDTH 330.0f
/// Of a narrow window's height, where the panel lies under the landscape.
#define PANEL_SHARE 0.42f

void screen_init(screen *view, editor *ed, loam_gl_loader *load, quality wanted)
{
    *view = (screen){.ed = ed, .grab = -1};
    scene_init(&view->scene, load, wanted);
    ed->on_close = scene_close;
    ed->on_close_context = &view->scene;
}

void screen_free(screen *view)
{
    scene_free(&view->scene);
    free(view->chooser.files);
}

void screen_restore(screen *view)
{
    ui_restore();
    scene_restore(&view->scene);
    view->preview_texture = view->preview_version = 0;
}

bool screen_is_narrow(const screen *view)
{
    return view->input.size.x < 600;
}

bool screen_is_cramped(const screen *view)
{
    return view->panel_size.y < 15 * ui_button_height();
}

static void lay_out(screen *view, float top)
{
    const ui_point room = {view->input.size.x, view->input.size.y - top};
    const bool is_below = screen_is_narrow(view);
    view->panel_size = is_below ? (ui_point){room.x, fminf(roundf(fmaxf(room.y * PANEL_SHARE, 280)), room.y - 40)}
                                : (ui_point){PANEL_WIDTH, room.y};
    view->panel_corner = (ui_point){0, view->input.size.y - view->panel_size.y};
    view->corner = (ui_point){view->hides_panel || is_below ? 0 : PANEL_WIDTH, top};
    const float below = !view->hides_panel && is_below ? view->panel_size.y : 0;
    view->size = (ui_point){fmaxf(1, room.x - view->corner.x), fmaxf(1, room.y - below)};
    view->ed->viewer.aspect = view->size.x / view->size.y;
}

static ui_point in_window(const screen *view, spot place)
{
    return (ui_point){view->corner.x + (float)place.x * view->size.x, view->corner.y + (float)place.y * view->size.y};
}

static void draw_line(void *view, spot from, spot to, bool is_hidden)
{
    ui_draw_line(in_window(view, from), in_window(view, to), is_hidden);
}

static void draw_handle(void *view, spot place, bool is_hot)
{
    ui_draw_handle(in_window(view, place), is_hot);
}

static void show_progress(screen *view)
{
    editor *ed = view->ed;
    ui_begin_box("progress", UI_CARD, in_window(view, (spot){0.5, 0.5}), (ui_point){0.5f, 0.5f}, (ui_point){300, 0});
    ui_label(UI_PLAIN, ed->task->title);
    ui_beside(300 - 14 - 84);
    if (ui_button("Cancel##task", UI_PLAIN, 84, !ed->job.is_cancelled)) {
        editor_cancel(ed);
    }
    ui_progress(ed->job.done);
    ui_end_box();
}

static void show_messages(const screen *view)
{
    static const ui_tone tones[] = {UI_PLAIN, UI_WARNING, UI_ERROR};
    message messages[MOST_MESSAGES];
    const int32_t count = editor_read_messages(view->ed, messages);
    ui_point place = {view->corner.x + MARGIN, view->corner.y + MARGIN};
    for (int32_t i = 0; i < count; i++) {
        const float width = fminf(ui_text_width(messages[i].words.text) + 30, fminf(520, view->size.x - 2 * MARGIN));
        ui_begin_box(line_of("message%d", i).text, UI_CAPTION, place, (ui_point){0, 0}, (ui_point){width, 0});
        ui_paragraph(tones[messages[i].level], messages[i].words.text);
        place.y += ui_end_box() + 6;
    }
}

static void show_figure(const char *name, line value)
{
    ui_text(UI_QUIET, name);
    ui_beside(100);
    ui_text(UI_PLAIN, value.text);
}

static void show_figures(const screen *view)
{
    const editor *ed = view->ed;
    const loam_renderer_stats drawn =
        view->scene.renderer ? loam_renderer_get_stats(view->scene.renderer) : (loam_renderer_stats){0};
    const loam_world_stats held = loam_world_get_stats(ed->world);
    const ui_point place = {view->input.size.x - MARGIN, view->corner.y + MARGIN};
    ui_begin_box("figures", UI_CAPTION, place, (ui_point){1, 0}, (ui_point){250, 0});
    show_figure("Frame",
                line_of("%.1f ms", 1e3 * (view->scene.is_low ? view->scene.draw_seconds : view->frame_seconds)));
    show_figure("Patches", line_of("%llu", (unsigned long long)drawn.patches));
    show_figure("Triangles", line_of("%llu", (unsigned long long)drawn.triangles));
    show_figure("Instances", line_of("%llu", (unsigned long long)drawn.instances));
    show_figure("GPU", line_of("%.0f MiB", (double)(drawn.gpu_bytes + drawn.target_bytes) / (1 << 20)));
    show_figure("Chunks", line_of("%llu, in %.0f MiB", (unsigned long long)held.resident_chunks,
                                  (double)held.resident_bytes / (1 << 20)));
    show_figure("Eye", line_of("%.0f, %.0f, %.0f", ed->viewer.eye.x, ed->viewer.eye.y, ed->viewer.eye.z));
    if (ed->bench.is_aimed) {
        show_figure("Pointer", line_of("%.1f, %.1f, %.1f", ed->bench.aim.x, ed->bench.aim.y, ed->bench.aim.z));
    }
    ui_end_box();
}

bool screen_update(screen *view, const ui_input *input, float pixels_per_point)
{
    editor *ed = view->ed;
    view->former_input = view->input;
    view->input = *input;
    view->pixels_per_point = pixels_per_point;
    view->frame_seconds += (input->seconds - view->frame_seconds) / 8;
    const bool was_typing = ui_has_keyboard() || ui_has_popup();
    ui_begin_frame(input, pixels_per_point);
    lay_out(view, menus_show(view));
    if (!view->hides_panel) {
        panel_show(view);
    }
    const bool was_asking = ed->question != QUESTION_NONE;
    dialogs_show(view);
    // The key that has just closed a text box, a menu or a dialog is spent.
    view->input.pressed_key = was_asking || (was_typing && !input->control) ? 0 : input->pressed_key;
    const bool is_active = editor_update(ed, controls_update(view), input->seconds);

    outline_draw(ed, &(outline_pen){draw_line, draw_handle, view});
    if (ui_is_touched()) {
        touch_show_buttons(view);
    } else {
        controls_show_hints(view);
    }
    show_messages(view);
    view->busy_seconds = editor_is_busy(ed) ? view->busy_seconds + fmin(input->seconds, 0.1) : 0;
    if (view->busy_seconds > NOTICEABLE) {
        show_progress(view);
    }
    if (view->shows_figures) {
        show_figures(view);
    }
    if (view->shows_keys) {
        controls_show_keys(view);
    }
    ui_end_frame();
    return is_active;
}

bool screen_paint(screen *view, bool has_same_widgets)
{
    const float scale = view->pixels_per_point;
    const loam_extent size = {(int32_t)ceilf(view->size.x * scale), (int32_t)ceilf(view->size.y * scale)};
    const uint32_t former_count = view->scene.count;
    const bool is_active = scene_draw(&view->scene, view->ed, size);
    if (view->wants_screenshot) {
        view->wants_screenshot = false;
        scene_save(&view->scene, view->ed);
    }
    if (has_same_widgets && view->scene.count == former_count) {
        return is_active;
    }
    const float below = view->input.size.y - view->corner.y - view->size.y;
    scene_show(&view->scene, (loam_extent){(int32_t)(view->corner.x * scale), (int32_t)(below * scale)});
    ui_paint();
    return is_active;
}
