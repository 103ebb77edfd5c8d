// The editor's questions, and the file chooser.
#include "screen.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define BUTTON_WIDTH 104.0f

/// Buttons at the right, by answer; NULL leaves one out. Escape cancels. Returns the answer, or -1.
static int show_answers(const screen *view, const char *const labels[3], bool can_agree)
{
    int given = view->input.pressed_key == UI_KEY_ESCAPE ? ANSWER_CANCEL : -1;
    ui_gap();
    const float width = fminf(BUTTON_WIDTH, (ui_room() - 16) / 3);
    float x = ui_indent() + ui_room() + 8 - (width + 8) * (labels[ANSWER_NO] ? 3 : 2);
    ui_label(UI_PLAIN, "");
    for (int i = ANSWER_CANCEL; i >= ANSWER_YES; i--) {
        if (labels[i]) {
            ui_beside(x);
            x += width + 8;
            const bool agrees = i == ANSWER_YES;
            const line label = line_of("%s##answer", labels[i]);
            given = ui_button(label.text, agrees ? UI_ACCENT : UI_PLAIN, width, can_agree || !agrees) ? i : given;
        }
    }
    return given;
}

static void ask(screen *view, const char *title, line words, const char *const labels[3])
{
    ui_begin_dialog(title, 420);
    ui_heading(title);
    ui_paragraph(UI_PLAIN, words.text);
    const int given = show_answers(view, labels, true);
    ui_end_dialog();
    if (given >= 0) {
        editor_answer(view->ed, (answer)given);
    }
}

static void list_file(void *context, const char *name)
{
    file_chooser *chooser = context;
    if (name[0] == '.' || chooser->count == MOST_LISTED_FILES || strlen(name) >= sizeof chooser->files->name) {
        return;
    }
    const line path = line_of("%s/%s", chooser->folder.text, name);
    const bool is_file = path_is_file(path.text), is_world = path_is_world(path.text);
    const bool wants_world = chooser->asked == QUESTION_OPEN || chooser->asked == QUESTION_SAVE_AS;
    if (wants_world ? is_world || !is_file : !is_world) {
        listed_file *file = &chooser->files[chooser->count++];
        memcpy(file->name, name, strlen(name) + 1);
        file->is_folder = !is_file && !is_world;
    }
}

static int compare_files(const void *first, const void *second)
{
    const listed_file *a = first, *b = second;
    return a->is_folder != b->is_folder ? b->is_folder - a->is_folder : strcasecmp(a->name, b->name);
}

static void enter_folder(file_chooser *chooser, const char *path)
{
    char *full = realpath(path, NULL);
    chooser->folder = line_of("%s", full ? full : ".");
    free(full);
    chooser->files = chooser->files ? chooser->files : calloc(MOST_LISTED_FILES, sizeof *chooser->files);
    chooser->count = 0;
    if (chooser->files) {
        loam_system_files().list(NULL, chooser->folder.text, list_file, chooser, NULL);
        qsort(chooser->files, (size_t)chooser->count, sizeof *chooser->files, compare_files);
    }
    chooser->wants_focus = true;
}

// A name must not lead out of the folder that is shown, nor make a hidden file.
static line safe_file_name(line label)
{
    for (char *c = label.text; *c; c++) {
        *c = strchr(c == label.text ? "/\\." : "/\\", *c) ? '_' : *c;
    }
    return label;
}

static void open_chooser(file_chooser *chooser, const editor *ed)
{
    chooser->asked = ed->question;
    chooser->name = line_of("%s", "");
    if (ed->question == QUESTION_SAVE_AS) {
        chooser->name = line_of("%s", ed->path.text[0] ? path_name(ed->path.text) : "world.loam");
    } else if (ed->question == QUESTION_EXPORT) {
        chooser->name = line_of("%s.png", safe_file_name(editor_label(ed, ed->selected)).text);
    }
    const line beside_world = line_of("%s%s", ed->path.text, ed->path.text[0] ? "/.." : ".");
    const line start = chooser->folder.text[0] ? chooser->folder : beside_world;
    enter_folder(chooser, start.text);
}

static void show_files(file_chooser *chooser, float height)
{
    const char *entered = NULL;
    ui_begin_scroll(chooser->folder.text, height);
    entered = ui_row("../", NULL, false) ? ".." : entered;
    for (const listed_file *file = chooser->files; file && file < chooser->files + chooser->count; file++) {
        const line label = line_of("%s%s", file->name, file->is_folder ? "/" : "");
        if (!ui_row(label.text, NULL, strcmp(file->name, chooser->name.text) == 0)) {
            continue;
        }
        entered = file->is_folder ? file->name : entered;
        chooser->name = file->is_folder ? chooser->name : label;
    }
    ui_end_scroll();
    if (entered) {
        enter_folder(chooser, line_of("%s/%s", chooser->folder.text, entered).text);
    }
}

static line chosen_path(const file_chooser *chooser)
{
    const char *name = chooser->name.text, *home = getenv("HOME");
    if (home && strncmp(name, "~/", 2) == 0) {
        return line_of("%s%s", home, name + 1);
    }
    return name[0] == '/' ? chooser->name : line_of("%s/%s", chooser->folder.text, name);
}

static bool is_plain_folder(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode) && !path_is_world(path);
}

static void choose_file(screen *view, const char *title, const char *action)
{
    file_chooser *chooser = &view->chooser;
    if (chooser->asked != view->ed->question) {
        open_chooser(chooser, view->ed);
    }
    ui_begin_dialog(title, 520);
    ui_heading(title);
    if (!view->is_in_browser) {
        ui_paragraph(UI_QUIET, chooser->folder.text);
        ui_rule();
        show_files(chooser, view->input.size.y * 0.36f);
    }
    if (chooser->wants_focus) {
        chooser->wants_focus = !ui_has_keyboard();
        ui_focus_next();
    }
    const ui_typing typing = ui_input_text("##path", view->is_in_browser ? "A name" : "A name, or a path",
                                           chooser->name.text, PATH_SIZE, false);
    const bool has_name = chooser->name.text[0];
    const int given = show_answers(view, (const char *[]){action, NULL, "Cancel"}, has_name);
    ui_end_dialog();
    // A browser hands over only what is written in the one folder.
    const line path = view->is_in_browser ? safe_file_name(chooser->name) : chosen_path(chooser);
    const bool is_chosen = has_name && (given == ANSWER_YES || typing == UI_ENTERED);
    if (given == ANSWER_CANCEL) {
        editor_answer(view->ed, ANSWER_CANCEL);
    } else if (is_chosen && is_plain_folder(path.text)) {
        chooser->name.text[0] = '\0';
        enter_folder(chooser, path.text);
    } else if (is_chosen) {
        editor_answer_path(view->ed, path.text);
    }
}

void dialogs_show(screen *view)
{
    static const char *const choosers[][2] = {
        {"Open a world", "Open"}, {"Save the world as", "Save"},    {"Choose a heightmap", "Choose"},
        {"Export to", "Export"},  {"Choose a heightmap", "Choose"}, {"Choose a texture or a model", "Choose"}};
    const editor *ed = view->ed;
    const question asked = ed->question;
    if (view->is_in_browser ? asked == QUESTION_EXPORT : asked >= QUESTION_OPEN) {
        choose_file(view, choosers[asked - QUESTION_OPEN][0], choosers[asked - QUESTION_OPEN][1]);
        return;
    }
    view->chooser.asked = QUESTION_NONE;
    if (asked == QUESTION_UNSAVED && view->is_in_browser) {
        ask(view, "Download your changes?", line_of("They will no longer be kept in this browser."),
            (const char *[]){"Download", "Discard", "Cancel"});
    } else if (asked == QUESTION_UNSAVED) {
        const char *name = ed->path.text[0] ? path_name(ed->path.text) : "This world";
        ask(view, "Save your changes?", line_of("%s has changes that are not saved.", name),
            (const char *[]){"Save", "Don't save", "Cancel"});
    } else if (asked == QUESTION_RECOVER) {
        const char *origin = ed->recovery.found.origin.text;
        ask(view, "Recover unsaved work?",
            line_of("The editor stopped with unsaved changes to %s.", origin[0] ? origin : "a new world"),
            (const char *[]){"Recover", "Discard", "Later"});
    } else if (asked == QUESTION_REPLACE) {
        ask(view, "Replace it?", line_of("%s already exists.", ed->task_path.text),
            (const char *[]){"Replace", NULL, "Cancel"});
    } else {
        ui_close_dialog();
    }
}
