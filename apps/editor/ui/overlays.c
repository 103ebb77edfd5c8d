#include "ui/overlays.h"

#include "model/editing/outline.h"
#include "ui/widgets/widgets.h"

#include <assert.h>
#include <math.h>

#define MARGIN 12.0f

static void draw_line(void *layout, viewport_point from, viewport_point to, bool is_occluded)
{
    ui_draw_line(layout_to_window(layout, from), layout_to_window(layout, to), is_occluded);
}

static void draw_handle(void *layout, viewport_point place, bool is_hovered)
{
    ui_draw_handle(layout_to_window(layout, place), is_hovered);
}

void overlays_show_outline(const pointer_state *pointer, window_layout layout)
{
    outline_draw(pointer, &(outline_pen){draw_line, draw_handle, &layout});
}

void overlays_show_messages(message_log *messages, const window_layout *layout)
{
    static const ui_tone tones[] = {UI_PLAIN, UI_WARNING, UI_ERROR};
    message shown[MOST_MESSAGES];
    const int32_t count = messages_read(messages, shown);
    ui_point place = {layout->viewport_corner.x + MARGIN, layout->viewport_corner.y + MARGIN};
    for (int32_t i = 0; i < count; i++) {
        const float width =
            fminf(ui_text_width(shown[i].words.text) + 30, fminf(520, layout->viewport_size.x - 2 * MARGIN));
        ui_begin_box(format_line("message%d", i).text, UI_CAPTION, place, (ui_point){0, 0}, (ui_point){width, 0});
        ui_paragraph(tones[shown[i].level], shown[i].words.text);
        place.y += ui_end_box() + 6;
    }
}

void overlays_show_progress(task_runner *tasks, const window_layout *layout)
{
    assert(tasks_are_busy(tasks));
    ui_begin_box("progress", UI_CARD, layout_to_window(layout, (viewport_point){0.5, 0.5}), (ui_point){0.5f, 0.5f},
                 (ui_point){300, 0});
    ui_label(UI_PLAIN, tasks->current->title);
    ui_beside(300 - 14 - 84);
    if (ui_button("Cancel##task", UI_PLAIN, 84, !tasks->job.is_cancelled)) {
        tasks_cancel(tasks);
    }
    ui_progress(tasks->job.done);
    ui_end_box();
}

static void show_stat(const char *name, text_line value)
{
    ui_text(UI_QUIET, name);
    ui_beside(100);
    ui_text(UI_PLAIN, value.text);
}

void overlays_show_stats(const scene_state *scene, const pointer_state *pointer, const window_layout *layout,
                         double frame_seconds)
{
    const loam_vec3 eye = scene->viewer->eye, aim = pointer->aim;
    const loam_renderer_stats drawn =
        scene->renderer ? loam_renderer_get_stats(scene->renderer) : (loam_renderer_stats){0};
    const loam_world_stats held = loam_world_get_stats(scene->document->world);
    const ui_point place = {layout->window_size.x - MARGIN, layout->viewport_corner.y + MARGIN};
    ui_begin_box("figures", UI_CAPTION, place, (ui_point){1, 0}, (ui_point){250, 0});
    show_stat("Frame", format_line("%.1f ms", 1e3 * (scene->is_low ? scene->draw_seconds : frame_seconds)));
    show_stat("Patches", format_line("%llu", (unsigned long long)drawn.patches));
    show_stat("Triangles", format_line("%llu", (unsigned long long)drawn.triangles));
    show_stat("Instances", format_line("%llu", (unsigned long long)drawn.instances));
    show_stat("GPU", format_line("%.0f MiB", (double)(drawn.gpu_bytes + drawn.target_bytes) / (1 << 20)));
    show_stat("Chunks", format_line("%llu, in %.0f MiB", (unsigned long long)held.resident_chunks,
                                    (double)held.resident_bytes / (1 << 20)));
    show_stat("Eye", format_line("%.0f, %.0f, %.0f", eye.x, eye.y, eye.z));
    if (pointer->is_on_terrain) {
        show_stat("Pointer", format_line("%.1f, %.1f, %.1f", aim.x, aim.y, aim.z));
    }
    ui_end_box();
}
