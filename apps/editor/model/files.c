// New, open, save and export, and the questions that guard them.
#include "editor.h"

#include <string.h>

bool path_is_file(const char *path)
{
    uint64_t size = 0;
    return loam_system_files().measure(NULL, path, &size, NULL);
}

bool path_is_world(const char *path)
{
    return loam_world_exists(path, NULL);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static line without_last_slash(const char *path)
{
    line trimmed = line_of("%s", path);
    for (size_t length = strlen(trimmed.text); length > 1 && trimmed.text[length - 1] == '/'; length--) {
        trimmed.text[length - 1] = '\0';
    }
    return trimmed;
}

line editor_title(const editor *ed)
{
    return line_of("%s%s", ed->path.text[0] ? path_name(ed->path.text) : "Untitled", editor_is_unsaved(ed) ? " *" : "");
}

static void adopt_opened(editor *ed, line path)
{
    if (ed->on_close) {
        ed->on_close(ed->on_close_context);
    }
    bodies_clear(ed);
    loam_world_destroy(ed->world);
    recovery_release(&ed->recovery.own, false);
    ed->world = ed->opened;
    ed->opened = NULL;
    ed->worlds_opened++;
    ed->path = path;
    ed->recovery.may_be_outdated = false;
    ed->opened_revision = ed->saved_revision = ed->recovery.revision = loam_world_get_stats(ed->world).revision;
    loam_terrain first = ed->selected = (loam_terrain){0};
    loam_terrain_list(ed->world, &first, 1);
    editor_select(ed, first);
    const double aspect = ed->viewer.aspect;
    ed->viewer = viewer_make();
    ed->viewer.aspect = aspect;
    viewer_frame(&ed->viewer, ed->world, LOAM_WHOLE_WORLD);
}

static bool run_open(void *context, loam_error *error)
{
    editor *ed = context;
    const char *path = ed->task_path.text;
    ed->opened = path[0] ? loam_world_open(path, &ed->host, error) : loam_world_create(&ed->host, error);
    loam_stream_set_waiting(ed->opened, !ed->never_waits);
    return ed->opened != NULL;
}

static void finish_open(editor *ed, bool succeeded)
{
    if (succeeded) {
        adopt_opened(ed, ed->task_path);
    }
}

static void finish_recovery(editor *ed, bool succeeded)
{
    recovery *kept = &ed->recovery;
    if (!succeeded) {
        recovery_release(&kept->found, true);
        return;
    }
    adopt_opened(ed, kept->found.origin);
    kept->own = kept->found;
    kept->found = (recovery_folder){0};
    kept->may_be_outdated = true;
    ed->saved_revision = UINT64_MAX;
    editor_say(ed, LOAM_LOG_NOTE, "Recovered. Save to keep it.");
}

static void depart(editor *ed)
{
    static const task opening = {.title = "Opening", .run = run_open, .finish = finish_open};
    const departure how = ed->departure;
    ed->departure = DEPARTURE_NONE;
    ed->has_quit = how == DEPARTURE_QUIT;
    if (how == DEPARTURE_NEW || how == DEPARTURE_OPEN) {
        ed->task_path = ed->departure_path;
        editor_start(ed, &opening);
    }
}

void editor_leave(editor *ed, departure how, const char *path)
{
    if (!editor_take_turn(ed)) {
        editor_say(ed, LOAM_LOG_WARNING, line_of("%s is not finished. Wait, or cancel it.", ed->task->title).text);
    } else if (how == DEPARTURE_OPEN && !path) {
        ed->question = QUESTION_OPEN;
    } else {
        ed->departure = how;
        ed->departure_path = without_last_slash(path ? path : "");
        ed->question = editor_is_unsaved(ed) ? QUESTION_UNSAVED : QUESTION_NONE;
        if (ed->question == QUESTION_NONE) {
            depart(ed);
        }
    }
}

static bool run_save(void *context, loam_error *error)
{
    editor *ed = context;
    return loam_world_save(ed->world, ed->task_path.text, error);
}

static void finish_save(editor *ed, bool succeeded)
{
    if (!succeeded) {
        ed->departure = DEPARTURE_NONE;
        return;
    }
    ed->path = ed->task_path;
    ed->recovery.may_be_outdated = false;
    ed->saved_revision = loam_world_get_stats(ed->world).revision;
    recovery_withdraw(ed);
    editor_say(ed, LOAM_LOG_NOTE, line_of("Saved %s", path_name(ed->path.text)).text);
    depart(ed);
}

static const task saving = {.title = "Saving", .run = run_save, .finish = finish_save};

// A world knows nothing of a path other than its own, nor a recovered one of what has been saved since the crash.
static bool save_needs_consent(const editor *ed)
{
    return path_is_world(ed->task_path.text) &&
           (ed->recovery.may_be_outdated || strcmp(ed->task_path.text, ed->path.text) != 0);
}

static void ask_to_replace(editor *ed, question about)
{
    ed->replacing = about;
    ed->question = QUESTION_REPLACE;
}

// The user's answer is about what is there now, and the save is refused if another program replaces that first.
static void save_to_task_path(editor *ed)
{
    const bool needs_consent = save_needs_consent(ed);
    if (needs_consent || strcmp(ed->task_path.text, ed->path.text) != 0) {
        loam_world_watch(ed->world, ed->task_path.text, NULL);
    }
    if (needs_consent) {
        ask_to_replace(ed, QUESTION_SAVE_AS);
    } else {
        editor_start(ed, &saving);
    }
}

void editor_save(editor *ed)
{
    if (!ed->path.text[0]) {
        editor_ask(ed, QUESTION_SAVE_AS);
    } else if (editor_take_turn(ed)) {
        ed->task_path = ed->path;
        save_to_task_path(ed);
    }
}

static bool run_export(void *context, loam_error *error)
{
    editor *ed = context;
    return loam_export(ed->world, ed->selected, ed->task_path.text, ed->exporter.values, &ed->exported, error);
}

static void finish_export(editor *ed, bool succeeded)
{
    const loam_export_report *report = &ed->exported;
    const line range = line_of(", from %.9g to %.9g m", report->range[0], report->range[1]);
    const line files = line_of(" in %d files", report->files);
    if (succeeded) {
        editor_say(ed, LOAM_LOG_NOTE,
                   line_of("Exported %s%s: %d x %d samples%s", path_name(ed->task_path.text),
                           report->files > 1 ? files.text : "", report->samples.x, report->samples.z,
                           report->full_scale > 1 ? range.text : "")
                       .text);
    }
}

static void write_to_task_path(editor *ed, question asked)
{
    static const task exporting = {.title = "Exporting", .run = run_export, .finish = finish_export};
    editor_start(ed, asked == QUESTION_SAVE_AS ? &saving : &exporting);
}

void editor_ask(editor *ed, question asked)
{
    if (editor_take_turn(ed)) {
        ed->question = asked;
    }
}

static void answer_recovery(editor *ed, answer given)
{
    static const task recovering = {.title = "Recovering", .run = run_open, .finish = finish_recovery};
    if (given == ANSWER_YES) {
        ed->task_path = recovery_world_path(&ed->recovery.found);
        editor_start(ed, &recovering);
    } else {
        recovery_release(&ed->recovery.found, given == ANSWER_CANCEL);
    }
}

void editor_answer(editor *ed, answer given)
{
    if (!editor_take_turn(ed)) {
        return;
    }
    const question asked = ed->question;
    ed->question = QUESTION_NONE;
    if (asked == QUESTION_RECOVER) {
        answer_recovery(ed, given);
    } else if (asked == QUESTION_UNSAVED && given == ANSWER_YES) {
        editor_save(ed);
    } else if (asked == QUESTION_UNSAVED && given == ANSWER_NO) {
        depart(ed);
    } else if (asked == QUESTION_REPLACE && given == ANSWER_YES) {
        write_to_task_path(ed, ed->replacing);
    } else {
        ed->departure = DEPARTURE_NONE;
    }
}

void editor_answer_path(editor *ed, const char *path)
{
    if (!path[0] || !editor_take_turn(ed)) {
        return;
    }
    const question asked = ed->question;
    ed->question = QUESTION_NONE;
    ed->task_path = without_last_slash(path);
    if (asked == QUESTION_OPEN && path_is_delta(path)) {
        editor_merge(ed, path);
    } else if (asked == QUESTION_OPEN) {
        editor_leave(ed, DEPARTURE_OPEN, path);
    } else if (asked == QUESTION_IMPORT) {
        creation_choose_file(ed, ed->task_path.text);
    } else if (asked == QUESTION_ASSET) {
        properties_take_file(ed, path);
    } else if (asked == QUESTION_STAMP) {
        bench_load_stamp(ed);
    } else if (asked == QUESTION_SAVE_AS) {
        if (!strchr(path_name(ed->task_path.text), '.')) {
            ed->task_path = line_of("%s.loam", ed->task_path.text);
        }
        save_to_task_path(ed);
    } else if (asked == QUESTION_EXPORT && path_is_file(ed->task_path.text)) {
        ask_to_replace(ed, asked);
    } else if (asked == QUESTION_EXPORT) {
        write_to_task_path(ed, asked);
    }
}

void editor_drop(editor *ed, const char *path)
{
    if (ed->question != QUESTION_NONE || editor_is_busy(ed)) {
        editor_say(ed, LOAM_LOG_WARNING,
                   line_of("Finish what is under way, then drop %s again.", path_name(path)).text);
    } else if (path_is_world(path)) {
        editor_leave(ed, DEPARTURE_OPEN, path);
    } else if (path_is_delta(path)) {
        editor_merge(ed, path);
    } else {
        // If the file needs more settings, the page for them is then already open.
        editor_show(ed, PAGE_IMPORT);
        creation_choose_file(ed, path);
        creation_import(ed);
    }
}
