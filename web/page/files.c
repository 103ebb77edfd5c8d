#include "files.h"

#include "model/common/paths.h"
#include "page.h"
#include "tab.h"

#include <string.h>

/// The value of `worlds_opened` for the last world that was given its download name.
static uint32_t named_world;

bool page_set_generator(const char *key, const char *text)
{
    form *settings = &the_tab.ed->generator.forms[LOAM_KIND_HEIGHTFIELD];
    const loam_field *field = loam_fields_find(settings->table, key);
    if (field) {
        form_type(settings, field->name, field->type == LOAM_FIELD_BOOL && !text[0] ? "true" : text);
        return true;
    }
    // Other sites add their own keys to links, such as for tracking, so warn only of a key that looks like a typing
    // error.
    for (int32_t i = 0; i < settings->count; i++) {
        const char *name = settings->entries[i].key;
        if (loam_nearest_name(key, (const char *[]){name, NULL})) {
            messages_post(&the_tab.ed->messages, LOAM_LOG_WARNING, "The address sets '%s'. Did you mean '%s'?", key,
                          name);
            break;
        }
    }
    return false;
}

void page_generate(void)
{
    const char *problem = form_problem(&the_tab.ed->generator.forms[LOAM_KIND_HEIGHTFIELD]);
    if (problem) {
        messages_post(&the_tab.ed->messages, LOAM_LOG_ERROR, "The address cannot be used: %s", problem);
    }
    generator_start(&the_tab.ed->generator);
}

void page_open(const char *path)
{
    world_files_close(&the_tab.ed->files, CLOSE_FOR_OPEN, path);
}

void page_download(void)
{
    world_files_save(&the_tab.ed->files);
}

const char *page_get_written_name(void)
{
    return path_name(the_tab.ed->document.last_output.text);
}

void page_take_file(question asked, const char *path)
{
    editor *ed = the_tab.ed;
    if (asked == QUESTION_OPEN && !path_is_world(path) && !path_is_delta(path)) {
        messages_post(&ed->messages, LOAM_LOG_ERROR, "%s is no world: the name of one ends in .tar.", path_name(path));
    } else if (asked == QUESTION_NONE || asked == QUESTION_OPEN || tasks_are_busy(&ed->tasks) ||
               prompt_is_open(&ed->prompt)) {
        editor_drop(ed, path);
    } else {
        prompt_ask(&ed->prompt, asked);
        editor_answer_path(ed, path);
    }
}

void page_count_arrival(void)
{
    the_tab.ed->tasks.arrivals++;
}

void files_update(editor *ed)
{
    open_document *document = &ed->document;
    // With its path in OUT_FOLDER, a world is downloaded whenever it is saved.
    if (named_world != document->worlds_opened || !document->path.text[0]) {
        const char *name = document->path.text[0] ? path_name(document->path.text) : "world.loam";
        const char *extension = strrchr(name, '.');
        document->path =
            format_line(OUT_FOLDER "%s%s", name, extension && strcmp(extension, ".tar") == 0 ? "" : ".tar");
        named_world = document->worlds_opened;
        // Autosave makes deltas, which would mark the world as a server's and add a server's data to every download.
        loam_delta_set_serving(document->world, false);
    }
    if (prompt_wants_path(&ed->prompt) && ed->prompt.question != QUESTION_EXPORT) {
        host_choose_file(ed->prompt.question);
        editor_answer(ed, ANSWER_CANCEL);
    }
}
