#include "screen.h"

#include <math.h>

static void show_file_menu(screen *view, bool is_free)
{
    editor *ed = view->ed;
    if (ui_menu_item("New", view->is_in_browser ? NULL : "Ctrl+N", false, is_free)) {
        editor_leave(ed, DEPARTURE_NEW, NULL);
    }
    if (ui_menu_item("Open…", "Ctrl+O", false, is_free)) {
        editor_leave(ed, DEPARTURE_OPEN, NULL);
    }
    if (ui_menu_item(view->is_in_browser ? "Download" : "Save", "Ctrl+S", false, is_free)) {
        editor_save(ed);
    }
    if (!view->is_in_browser && ui_menu_item("Save as…", "Ctrl+Shift+S", false, is_free)) {
        editor_ask(ed, QUESTION_SAVE_AS);
    }
    ui_rule();
    if (ui_menu_item("Export…", NULL, false, is_free && ed->selected.id)) {
        editor_show(ed, PAGE_EXPORT);
        view->hides_panel = false;
    }
    view->wants_screenshot |= ui_menu_item("Screenshot", "F12", false, true);
    ui_rule();
    if (view->is_in_browser ? ui_menu_item("Start again", NULL, false, is_free)
                            : ui_menu_item("Quit", "Ctrl+Q", false, is_free)) {
        editor_leave(ed, DEPARTURE_QUIT, NULL);
    }
}

static void show_edit_menu(editor *ed, bool is_free)
{
    if (ui_menu_item("Undo", "Ctrl+Z", false, is_free && ed->undo_steps > 0)) {
        editor_undo(ed);
    }
    if (ui_menu_item("Redo", "Ctrl+Y", false, is_free && ed->redo_steps > 0)) {
        editor_redo(ed);
    }
    if (!bodies_are_available()) {
        return;
    }
    ui_rule();
    if (ui_menu_item("Drop a ball", "B", false, is_free && ed->selected.id)) {
        bodies_drop(ed, LOAM_BODY_BALL);
    }
    if (ui_menu_item("Drop a crate", "C", false, is_free && ed->selected.id)) {
        bodies_drop(ed, LOAM_BODY_BOX);
    }
    if (ui_menu_item("Clear balls and crates", "X", false, ed->bodies.count > 0)) {
        bodies_clear(ed);
    }
}

static void show_time_of_day(scene *picture)
{
    const int minutes = isnan(picture->hour) ? 0 : (int)(picture->hour * 60);
    ui_text(UI_QUIET, minutes ? line_of("Time of day: %d:%02d", minutes / 60, minutes % 60).text : "Time of day");
    ui_slider("##hour", &picture->hour, 5.75, 18.25, 230);
    if (ui_menu_item("The terrain's own sun", NULL, isnan(picture->hour), true)) {
        picture->hour = NAN;
    }
}

static void show_view_menu(screen *view)
{
    static const char *const names[] = {"Lit", "Grey", "Normals", "Layers", "Detail levels", "Wireframe"};
    editor *ed = view->ed;
    for (int32_t i = 0; i < COUNT_OF(names); i++) {
        if (ui_menu_item(names[i], NULL, view->scene.view == (loam_view)i, true)) {
            view->scene.view = (loam_view)i;
        }
    }
    ui_rule();
    show_time_of_day(&view->scene);
    ui_rule();
    if (ui_menu_item("Frame the terrain", "F", false, ed->selected.id)) {
        viewer_frame(&ed->viewer, ed->world, ed->selected);
    }
    view->scene.has_headlamp ^= ui_menu_item("Headlamp", "L", view->scene.has_headlamp, true);
    view->hides_panel ^= ui_menu_item("Panel", "H", !view->hides_panel, true);
    view->shows_figures ^= ui_menu_item("Frame time and counts", "F3", view->shows_figures, true);
    view->shows_keys ^= !ui_is_touched() && ui_menu_item("Keys", "F1", view->shows_keys, true);
}

static void show_gaits(screen *view)
{
    static const char *const names[] = {"Walk", "Fly", "Orbit"};
    const float width = screen_is_narrow(view) ? 52 : 62;
    for (int32_t i = 0; i < COUNT_OF(names); i++) {
        ui_beside(view->input.size.x - (width + 8) * (float)(COUNT_OF(names) - i) - 10);
        if (ui_tab(names[i], view->ed->viewer.gait == (gait)i, width)) {
            editor_set_gait(view->ed, (gait)i);
        }
    }
}

float menus_show(screen *view)
{
    const float height = ui_begin_menu_bar();
    const bool is_free = !editor_is_busy(view->ed);
    if (ui_begin_menu("File")) {
        show_file_menu(view, is_free);
        ui_end_menu();
    }
    if (ui_begin_menu("Edit")) {
        show_edit_menu(view->ed, is_free);
        ui_end_menu();
    }
    if (ui_begin_menu("View")) {
        show_view_menu(view);
        ui_end_menu();
    }
    if (!screen_is_narrow(view)) {
        const line title = editor_title(view->ed);
        ui_beside((view->input.size.x - ui_text_width(title.text)) / 2);
        ui_text(editor_is_unsaved(view->ed) ? UI_PLAIN : UI_QUIET, title.text);
    }
    show_gaits(view);
    ui_end_menu_bar();
    return height;
}
