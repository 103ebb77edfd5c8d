#include "ui/file_chooser.h"

#include "model/common/paths.h"
#include "ui/widgets/widgets.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MOST_LISTED_FILES = 2000
};

static void list_file(void *context, const char *name)
{
    file_chooser *chooser = context;
    if (name[0] == '.' || chooser->count == MOST_LISTED_FILES || strlen(name) >= sizeof chooser->files->name) {
        return;
    }
    const text_line path = format_line("%s/%s", chooser->folder.text, name);
    const bool is_file = path_is_file(path.text), is_world = path_is_world(path.text);
    if (chooser->lists_worlds ? is_world || !is_file : !is_world) {
        listed_file *file = &chooser->files[chooser->count++];
        memcpy(file->name, name, strlen(name) + 1);
        file->is_folder = !is_file && !is_world;
    }
}

// Folders come first.
static int compare_files(const void *first, const void *second)
{
    const listed_file *a = first, *b = second;
    return a->is_folder != b->is_folder ? b->is_folder - a->is_folder : strcasecmp(a->name, b->name);
}

static void enter_folder(file_chooser *chooser, const char *path)
{
    char *full = realpath(path, NULL);
    chooser->folder = format_line("%s", full ? full : ".");
    free(full);
    chooser->files = chooser->files ? chooser->files : calloc(MOST_LISTED_FILES, sizeof *chooser->files);
    chooser->count = 0;
    if (chooser->files) {
        loam_system_files().list(NULL, chooser->folder.text, list_file, chooser, NULL);
        qsort(chooser->files, (size_t)chooser->count, sizeof *chooser->files, compare_files);
    }
    chooser->wants_focus = true;
}

void file_chooser_open(file_chooser *chooser, bool lists_worlds, text_line name, const char *world_path)
{
    chooser->lists_worlds = lists_worlds;
    chooser->name = name;
    const text_line beside_world = format_line("%s%s", world_path, world_path[0] ? "/.." : ".");
    const text_line start = chooser->folder.text[0] ? chooser->folder : beside_world;
    enter_folder(chooser, start.text);
}

void file_chooser_free(file_chooser *chooser)
{
    free(chooser->files);
    *chooser = (file_chooser){0};
}

void file_chooser_show_folder(file_chooser *chooser, float height)
{
    const char *entered = NULL;
    ui_paragraph(UI_QUIET, chooser->folder.text);
    ui_rule();
    ui_begin_scroll(chooser->folder.text, height);
    entered = ui_row("../", NULL, false) ? ".." : entered;
    for (const listed_file *file = chooser->files; file && file < chooser->files + chooser->count; file++) {
        const text_line label = format_line("%s%s", file->name, file->is_folder ? "/" : "");
        if (!ui_row(label.text, NULL, strcmp(file->name, chooser->name.text) == 0)) {
            continue;
        }
        entered = file->is_folder ? file->name : entered;
        chooser->name = file->is_folder ? chooser->name : label;
    }
    ui_end_scroll();
    if (entered) {
        enter_folder(chooser, format_line("%s/%s", chooser->folder.text, entered).text);
    }
}

bool file_chooser_show_name(file_chooser *chooser, const char *hint)
{
    if (chooser->wants_focus) {
        chooser->wants_focus = !ui_has_keyboard();
        ui_focus_next();
    }
    return ui_input_text("##path", hint, chooser->name.text, PATH_SIZE, false) == UI_ENTERED;
}

text_line file_chooser_path(const file_chooser *chooser)
{
    const char *name = chooser->name.text, *home = getenv("HOME");
    if (home && strncmp(name, "~/", 2) == 0) {
        return format_line("%s%s", home, name + 1);
    }
    return name[0] == '/' ? chooser->name : format_line("%s/%s", chooser->folder.text, name);
}

bool file_chooser_try_folder(file_chooser *chooser, const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISDIR(facts.st_mode) || path_is_world(path)) {
        return false;
    }
    chooser->name.text[0] = '\0';
    enter_folder(chooser, path);
    return true;
}
