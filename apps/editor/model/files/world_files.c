#include "model/files/world_files.h"

#include "model/common/paths.h"

#include <assert.h>
#include <string.h>

void world_files_free(world_files *files)
{
    loam_world_destroy(files->opened);
    files->opened = NULL;
}

static bool run_open(void *context, loam_error *error)
{
    world_files *files = context;
    const open_document *document = files->document;
    const char *path = files->open_path.text;
    assert(!files->opened);
    files->opened = path[0] ? loam_world_open(path, &document->host, error) : loam_world_create(&document->host, error);
    loam_stream_set_waiting(files->opened, !document->never_waits);
    return files->opened != NULL;
}

static void hand_to_document(world_files *files, text_line path, bool was_recovered)
{
    document_replace(files->document, files->opened, path);
    files->opened = NULL;
    files->was_recovered = was_recovered;
}

static void finish_open(void *context, bool succeeded)
{
    world_files *files = context;
    if (succeeded) {
        hand_to_document(files, files->open_path, false);
    }
}

static void finish_recover(void *context, bool succeeded)
{
    world_files *files = context;
    if (!succeeded) {
        recovery_release_found(files->recovery, true);
        return;
    }
    hand_to_document(files, files->recovery->found.origin, true);
    recovery_adopt_found(files->recovery);
    document_set_saved(files->document, false);
    messages_post(files->messages, LOAM_LOG_NOTE, "Recovered. Save to keep it.");
}

void world_files_recover(world_files *files)
{
    static const task recover_task = {.title = "Recovering", .run = run_open, .finish = finish_recover};
    files->open_path = recovery_found_world_path(files->recovery);
    tasks_start(files->tasks, &recover_task, files);
}

void world_files_finish_close(world_files *files)
{
    static const task open_task = {.title = "Opening", .run = run_open, .finish = finish_open};
    const close_reason reason = files->pending_close;
    files->pending_close = CLOSE_NONE;
    files->has_quit = reason == CLOSE_FOR_QUIT;
    if (reason == CLOSE_FOR_NEW || reason == CLOSE_FOR_OPEN) {
        tasks_start(files->tasks, &open_task, files);
    }
}

void world_files_cancel_close(world_files *files)
{
    files->pending_close = CLOSE_NONE;
}

void world_files_close(world_files *files, close_reason reason, const char *path)
{
    if (!tasks_claim_world(files->tasks)) {
        messages_post(files->messages, LOAM_LOG_WARNING, "%s is not finished. Wait, or cancel it.",
                      files->tasks->current->title);
    } else if (reason == CLOSE_FOR_OPEN && !path) {
        files->prompt->question = QUESTION_OPEN;
    } else {
        files->pending_close = reason;
        files->open_path = path_without_trailing_slash(path ? path : "");
        files->prompt->question = document_is_unsaved(files->document) ? QUESTION_UNSAVED : QUESTION_NONE;
        if (!prompt_is_open(files->prompt)) {
            world_files_finish_close(files);
        }
    }
}

static bool run_save(void *context, loam_error *error)
{
    const world_files *files = context;
    return loam_world_save(files->document->world, files->save_path.text, error);
}

static void finish_save(void *context, bool succeeded)
{
    world_files *files = context;
    if (!succeeded) {
        world_files_cancel_close(files);
        return;
    }
    files->document->path = files->save_path;
    files->was_recovered = false;
    document_set_saved(files->document, true);
    recovery_mark_saved(files->recovery);
    messages_post(files->messages, LOAM_LOG_NOTE, "Saved %s", path_name(files->save_path.text));
    world_files_finish_close(files);
}

void world_files_start_save(world_files *files)
{
    static const task save_task = {.title = "Saving", .run = run_save, .finish = finish_save};
    files->document->last_output = files->save_path;
    tasks_start(files->tasks, &save_task, files);
}

static void save_or_ask(world_files *files, text_line path)
{
    files->save_path = path;
    // The library guards only the path that a world came from, and a recovered world came from its copy. So the user
    // must agree to replace a world anywhere else.
    const bool is_new_path = strcmp(path.text, files->document->path.text) != 0;
    const bool needs_consent = path_is_world(path.text) && (files->was_recovered || is_new_path);
    // The user's answer is about what is there now. Watching makes the save fail if another program replaces it first.
    if (needs_consent || is_new_path) {
        loam_world_watch(files->document->world, path.text, NULL);
    }
    if (needs_consent) {
        prompt_ask_to_replace(files->prompt, QUESTION_SAVE_AS, path);
    } else {
        world_files_start_save(files);
    }
}

void world_files_save(world_files *files)
{
    if (!files->document->path.text[0]) {
        prompt_ask(files->prompt, QUESTION_SAVE_AS);
    } else if (tasks_claim_world(files->tasks)) {
        save_or_ask(files, files->document->path);
    }
}

void world_files_save_as(world_files *files, const char *path)
{
    save_or_ask(files, format_line("%s%s", path, strchr(path_name(path), '.') ? "" : ".loam"));
}
