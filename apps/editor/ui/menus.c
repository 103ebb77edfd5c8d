#include "ui/menus.h"

#include "model/camera/camera_commands.h"
#include "model/common/array.h"

#include <math.h>

static void show_file_menu(const menu_bar *bar, bool is_idle)
{
    if (ui_menu_item("New", bar->ui->is_in_browser ? NULL : "Ctrl+N", false, is_idle)) {
        world_files_close(bar->files, CLOSE_FOR_NEW, NULL);
    }
    if (ui_menu_item("Open…", "Ctrl+O", false, is_idle)) {
        world_files_close(bar->files, CLOSE_FOR_OPEN, NULL);
    }
    if (ui_menu_item(bar->ui->is_in_browser ? "Download" : "Save", "Ctrl+S", false, is_idle)) {
        world_files_save(bar->files);
    }
    if (!bar->ui->is_in_browser && ui_menu_item("Save as…", "Ctrl+Shift+S", false, is_idle)) {
        prompt_ask(bar->prompt, QUESTION_SAVE_AS);
    }
    ui_rule();
    if (ui_menu_item("Export…", NULL, false, is_idle && bar->selection->terrain.id)) {
        selection_show_page(bar->selection, PAGE_EXPORT);
        bar->ui->hides_panel = false;
    }
    bar->ui->wants_screenshot |= ui_menu_item("Screenshot", "F12", false, true);
    ui_rule();
    if (bar->ui->is_in_browser ? ui_menu_item("Start again", NULL, false, is_idle)
                               : ui_menu_item("Quit", "Ctrl+Q", false, is_idle)) {
        world_files_close(bar->files, CLOSE_FOR_QUIT, NULL);
    }
}

static void show_edit_menu(const menu_bar *bar, bool is_idle)
{
    if (ui_menu_item("Undo", "Ctrl+Z", false, is_idle && bar->document->undo_steps > 0)) {
        history_undo(bar->history);
    }
    if (ui_menu_item("Redo", "Ctrl+Y", false, is_idle && bar->document->redo_steps > 0)) {
        history_redo(bar->history);
    }
    if (!bodies_are_available()) {
        return;
    }
    ui_rule();
    if (ui_menu_item("Drop a ball", "B", false, is_idle && bar->selection->terrain.id)) {
        bodies_drop(bar->bodies, LOAM_BODY_BALL);
    }
    if (ui_menu_item("Drop a crate", "C", false, is_idle && bar->selection->terrain.id)) {
        bodies_drop(bar->bodies, LOAM_BODY_BOX);
    }
    if (ui_menu_item("Clear balls and crates", "X", false, bar->bodies->count > 0)) {
        bodies_clear(bar->bodies);
    }
}

static void show_time_of_day(scene_options *scene)
{
    const int minutes = isnan(scene->hour) ? 0 : (int)(scene->hour * 60);
    ui_text(UI_QUIET, minutes ? format_line("Time of day: %d:%02d", minutes / 60, minutes % 60).text : "Time of day");
    ui_slider("##hour", &scene->hour, 5.75, 18.25, 230);
    if (ui_menu_item("The terrain's own sun", NULL, isnan(scene->hour), true)) {
        scene->hour = NAN;
    }
}

static void show_view_menu(const menu_bar *bar)
{
    static const char *const names[] = {"Lit", "Grey", "Normals", "Layers", "Detail levels", "Wireframe"};
    for (int32_t i = 0; i < COUNT_OF(names); i++) {
        if (ui_menu_item(names[i], NULL, bar->scene->view == (loam_view)i, true)) {
            bar->scene->view = (loam_view)i;
        }
    }
    ui_rule();
    show_time_of_day(bar->scene);
    ui_rule();
    if (ui_menu_item("Frame the terrain", "F", false, bar->selection->terrain.id)) {
        camera_frame_selection(bar->viewer, bar->selection);
    }
    bar->scene->has_headlamp ^= ui_menu_item("Headlamp", "L", bar->scene->has_headlamp, true);
    bar->ui->hides_panel ^= ui_menu_item("Panel", "H", !bar->ui->hides_panel, true);
    bar->ui->shows_stats ^= ui_menu_item("Frame time and counts", "F3", bar->ui->shows_stats, true);
    bar->ui->shows_keys ^= !ui_is_touched() && ui_menu_item("Keys", "F1", bar->ui->shows_keys, true);
}

static void show_camera_modes(const menu_bar *bar)
{
    static const char *const names[] = {"Walk", "Fly", "Orbit"};
    const float width = layout_is_narrow(bar->layout) ? 52 : 62;
    for (int32_t i = 0; i < COUNT_OF(names); i++) {
        ui_beside(bar->layout->window_size.x - (width + 8) * (float)(COUNT_OF(names) - i) - 10);
        if (ui_tab(names[i], bar->viewer->mode == (camera_mode)i, width)) {
            camera_set_mode(bar->viewer, bar->selection, (camera_mode)i);
        }
    }
}

float menus_show(const menu_bar *bar)
{
    const float height = ui_begin_menu_bar();
    const bool is_idle = !tasks_are_busy(bar->tasks);
    if (ui_begin_menu("File")) {
        show_file_menu(bar, is_idle);
        ui_end_menu();
    }
    if (ui_begin_menu("Edit")) {
        show_edit_menu(bar, is_idle);
        ui_end_menu();
    }
    if (ui_begin_menu("View")) {
        show_view_menu(bar);
        ui_end_menu();
    }
    if (!layout_is_narrow(bar->layout)) {
        const text_line title = document_title(bar->document);
        ui_beside((bar->layout->window_size.x - ui_text_width(title.text)) / 2);
        ui_text(document_is_unsaved(bar->document) ? UI_PLAIN : UI_QUIET, title.text);
    }
    show_camera_modes(bar);
    ui_end_menu_bar();
    return height;
}
