// Where worlds come from and go to, in a page that has no folders.
#include "page.h"

#include <string.h>

bool page_set_generator(const char *key, const char *text)
{
    editor *ed = the_tab.ed;
    const loam_field *field = loam_fields_find(ed->generator.table, key);
    if (field) {
        form_type(&ed->generator, field->name, field->type == LOAM_FIELD_BOOL && !text[0] ? "true" : text);
        return true;
    }
    // Links collect keys of other people's, so only what looks like a slip is worth a word.
    for (int32_t i = 0; i < ed->generator.count; i++) {
        const char *name = ed->generator.entries[i].key;
        if (loam_nearest_name(key, (const char *[]){name, NULL})) {
            editor_say(ed, LOAM_LOG_WARNING, line_of("The address sets '%s'. Did you mean '%s'?", key, name).text);
            break;
        }
    }
    return false;
}

void page_generate(void)
{
    const char *problem = form_problem(&the_tab.ed->generator);
    if (problem) {
        editor_say(the_tab.ed, LOAM_LOG_ERROR, line_of("The address cannot be used: %s", problem).text);
    }
    creation_generate(the_tab.ed);
}

void page_open(const char *path)
{
    editor_leave(the_tab.ed, DEPARTURE_OPEN, path);
}

void page_download(void)
{
    editor_save(the_tab.ed);
}

const char *page_get_written_name(void)
{
    return path_name(the_tab.ed->task_path.text);
}

void page_take_file(question asked, const char *path)
{
    editor *ed = the_tab.ed;
    if (asked == QUESTION_OPEN && !path_is_world(path) && !path_is_delta(path)) {
        editor_say(ed, LOAM_LOG_ERROR, line_of("%s is no world: the name of one ends in .tar.", path_name(path)).text);
    } else if (asked == QUESTION_NONE || asked == QUESTION_OPEN || editor_is_busy(ed) ||
               ed->question != QUESTION_NONE) {
        editor_drop(ed, path);
    } else {
        editor_ask(ed, asked);
        editor_answer_path(ed, path);
    }
}

void files_update(tab *open)
{
    editor *ed = open->ed;
    // With a path of its own there, a world is downloaded whenever it is saved.
    if (open->named_world != ed->worlds_opened || !ed->path.text[0]) {
        const char *name = ed->path.text[0] ? path_name(ed->path.text) : "world.loam";
        const char *extension = strrchr(name, '.');
        ed->path = line_of(OUT_FOLDER "%s%s", name, extension && strcmp(extension, ".tar") == 0 ? "" : ".tar");
        open->named_world = ed->worlds_opened;
        // Its deltas are for keeping, and must not make its saves carry what a server's do.
        loam_delta_set_serving(ed->world, false);
    }
    if (ed->question >= QUESTION_OPEN && ed->question != QUESTION_EXPORT) {
        host_choose_file(ed->question);
        editor_answer(ed, ANSWER_CANCEL);
    }
}
