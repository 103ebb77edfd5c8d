#include "model/editor.h"

#include "model/common/paths.h"

#include <math.h>
#include <stdlib.h>

static void will_close_world(void *context)
{
    editor *ed = context;
    if (ed->on_close) {
        ed->on_close(ed->on_close_context);
    }
    bodies_clear(&ed->bodies);
}

static void did_open_world(void *context)
{
    editor *ed = context;
    recovery_reset(&ed->recovery);
    // The new world may reuse the id of the terrain that was selected, which must still count as another terrain.
    ed->selection.terrain = (loam_terrain){0};
    selection_select(&ed->selection, document_first_terrain(&ed->document));
    const double aspect = ed->viewer.aspect;
    ed->viewer = viewer_make();
    ed->viewer.aspect = aspect;
    viewer_frame(&ed->viewer, ed->document.world, LOAM_WHOLE_WORLD);
}

static void did_refresh_document(void *context)
{
    editor *ed = context;
    if (!selection_exists(&ed->selection)) {
        const loam_terrain first = document_first_terrain(&ed->document);
        if (first.id != ed->selection.terrain.id) {
            selection_select(&ed->selection, first);
        }
    } else if (ed->selection.page == PAGE_PROPERTIES) {
        properties_refresh(&ed->properties);
    }
}

static void did_select_terrain(void *context)
{
    editor *ed = context;
    tool_reset_target(&ed->tool);
}

static void did_show_page(void *context)
{
    editor *ed = context;
    if (ed->selection.page == PAGE_PROPERTIES) {
        properties_load(&ed->properties);
    }
}

// Gives each part the parts that it depends on.
static void connect_parts(editor *ed)
{
    ed->document = (open_document){.messages = &ed->messages,
                                   .listener = {will_close_world, did_open_world, did_refresh_document, ed}};
    ed->tasks = (task_runner){.messages = &ed->messages, .document = &ed->document, .drag = &ed->drag};
    ed->selection = (selection_state){.messages = &ed->messages,
                                      .document = &ed->document,
                                      .drag = &ed->drag,
                                      .tasks = &ed->tasks,
                                      .listener = {did_select_terrain, did_show_page, ed}};
    ed->prompt = (prompt_state){.tasks = &ed->tasks};
    ed->tool =
        (tool_state){.document = &ed->document, .drag = &ed->drag, .tasks = &ed->tasks, .selection = &ed->selection};
    ed->pointer = (pointer_state){.messages = &ed->messages,
                                  .document = &ed->document,
                                  .drag = &ed->drag,
                                  .tasks = &ed->tasks,
                                  .selection = &ed->selection,
                                  .viewer = &ed->viewer,
                                  .tool = &ed->tool};
    ed->history = (undo_history){.document = &ed->document, .tasks = &ed->tasks, .pointer = &ed->pointer};
    ed->bodies = (body_list){.messages = &ed->messages,
                             .document = &ed->document,
                             .tasks = &ed->tasks,
                             .viewer = &ed->viewer,
                             .pointer = &ed->pointer};
    ed->generator = (generator_state){.messages = &ed->messages,
                                      .document = &ed->document,
                                      .tasks = &ed->tasks,
                                      .selection = &ed->selection,
                                      .viewer = &ed->viewer,
                                      .preview = &ed->preview};
    ed->importer = (importer_state){
        .document = &ed->document, .tasks = &ed->tasks, .selection = &ed->selection, .viewer = &ed->viewer};
    ed->properties = (properties_state){.messages = &ed->messages,
                                        .document = &ed->document,
                                        .tasks = &ed->tasks,
                                        .selection = &ed->selection,
                                        .viewer = &ed->viewer};
    ed->recovery = (recovery_state){.document = &ed->document, .drag = &ed->drag, .tasks = &ed->tasks};
    ed->files = (world_files){.messages = &ed->messages,
                              .document = &ed->document,
                              .tasks = &ed->tasks,
                              .prompt = &ed->prompt,
                              .recovery = &ed->recovery};
    ed->exporter = (exporter_state){.messages = &ed->messages,
                                    .document = &ed->document,
                                    .tasks = &ed->tasks,
                                    .selection = &ed->selection,
                                    .prompt = &ed->prompt};
    ed->delta_loader = (delta_loader){.messages = &ed->messages, .document = &ed->document, .tasks = &ed->tasks};
}

// Returns false if memory runs out.
static bool init_parts(editor *ed, const char *recovery_root)
{
    messages_init(&ed->messages);
    connect_parts(ed);
    ed->viewer = viewer_make();
    ed->selection.page = PAGE_GENERATE;
    ed->recovery.root = format_line("%s", recovery_root ? recovery_root : "");
    return tool_init(&ed->tool) && generator_init(&ed->generator) && importer_init(&ed->importer) &&
           properties_init(&ed->properties) && exporter_init(&ed->exporter);
}

editor *editor_create(const loam_world_desc *host, const char *recovery_root, loam_error *error)
{
    editor *ed = calloc(1, sizeof *ed);
    if (!ed || !init_parts(ed, recovery_root)) {
        *error = (loam_error){LOAM_ERROR_MEMORY, "out of memory while starting the editor"};
    } else if (document_init(&ed->document, host, error)) {
        return ed;
    }
    editor_destroy(ed);
    return NULL;
}

void editor_destroy(editor *ed)
{
    if (!ed) {
        return;
    }
    preview_stop(&ed->preview);
    tasks_abandon(&ed->tasks);
    drag_end(&ed->drag);
    // Work that the user has not agreed to lose stays recoverable.
    const bool keep_copy = !ed->files.has_quit && document_is_unsaved(&ed->document);
    world_files_free(&ed->files);
    document_free(&ed->document);
    recovery_free(&ed->recovery, keep_copy);
    exporter_free(&ed->exporter);
    properties_free(&ed->properties);
    importer_free(&ed->importer);
    generator_free(&ed->generator);
    tool_free(&ed->tool);
    messages_free(&ed->messages);
    free(ed);
}

bool editor_stream(editor *ed, double seconds)
{
    loam_stream_update(ed->document.world, &(loam_stream_viewer){ed->viewer.eye, 128, INFINITY}, 1, seconds, NULL);
    return document_is_streaming(&ed->document);
}

bool editor_update(editor *ed, steering keys, double seconds)
{
    ed->document.clock += seconds;
    // A stalled frame counts for little, so that a message does not expire before anyone could read it.
    messages_age(&ed->messages, fmin(seconds, 0.5));
    tasks_update(&ed->tasks);
    if (!ed->tasks.current) {
        document_refresh(&ed->document);
        if (!ed->files.has_quit) {
            recovery_update(&ed->recovery);
        }
    }
    const bool is_moving = viewer_update(&ed->viewer, ed->document.world, keys, fmin(seconds, 0.25));
    // The brush follows the camera only when the user steers. If it also followed a camera that the rising ground
    // lifts, a brush held still would keep raising that ground.
    if (ed->pointer.is_in_viewport && steering_is_active(keys)) {
        pointer_move(&ed->pointer, ed->pointer.place);
    }
    const bool is_streaming = editor_stream(ed, 0.002);
    const bool has_moving_bodies = bodies_update(&ed->bodies, seconds);
    const bool is_busy = tasks_are_busy(&ed->tasks);
    const bool is_previewing = preview_update(&ed->preview, &ed->generator.forms[LOAM_KIND_HEIGHTFIELD],
                                              ed->selection.page == PAGE_GENERATE && !is_busy);
    return is_moving || is_streaming || has_moving_bodies || is_busy || is_previewing;
}

void editor_offer_recovery(editor *ed)
{
    if (recovery_search(&ed->recovery)) {
        ed->prompt.question = QUESTION_RECOVER;
    }
}

static question close_prompt(prompt_state *prompt)
{
    const question asked = prompt->question;
    prompt->question = QUESTION_NONE;
    return asked;
}

void editor_answer(editor *ed, answer given)
{
    if (!tasks_claim_world(&ed->tasks)) {
        return;
    }
    const question asked = close_prompt(&ed->prompt);
    if (asked == QUESTION_RECOVER && given == ANSWER_YES) {
        world_files_recover(&ed->files);
    } else if (asked == QUESTION_RECOVER) {
        recovery_release_found(&ed->recovery, given == ANSWER_CANCEL);
    } else if (asked == QUESTION_UNSAVED && given == ANSWER_YES) {
        world_files_save(&ed->files);
    } else if (asked == QUESTION_UNSAVED && given == ANSWER_NO) {
        world_files_finish_close(&ed->files);
    } else if (asked == QUESTION_REPLACE && given == ANSWER_YES && ed->prompt.path_question == QUESTION_SAVE_AS) {
        world_files_start_save(&ed->files);
    } else if (asked == QUESTION_REPLACE && given == ANSWER_YES) {
        exporter_start(&ed->exporter);
    } else {
        world_files_cancel_close(&ed->files);
    }
}

void editor_answer_path(editor *ed, const char *path)
{
    if (!path[0] || !tasks_claim_world(&ed->tasks)) {
        return;
    }
    const question asked = close_prompt(&ed->prompt);
    const text_line trimmed = path_without_trailing_slash(path);
    if (asked == QUESTION_OPEN && path_is_delta(path)) {
        delta_loader_start(&ed->delta_loader, path);
    } else if (asked == QUESTION_OPEN) {
        world_files_close(&ed->files, CLOSE_FOR_OPEN, path);
    } else if (asked == QUESTION_SAVE_AS) {
        world_files_save_as(&ed->files, trimmed.text);
    } else if (asked == QUESTION_IMPORT) {
        importer_choose_file(&ed->importer, trimmed.text);
    } else if (asked == QUESTION_EXPORT) {
        exporter_export_to(&ed->exporter, trimmed.text);
    } else if (asked == QUESTION_STAMP) {
        tool_load_stamp(&ed->tool, trimmed.text);
    } else if (asked == QUESTION_ASSET) {
        properties_add_asset(&ed->properties, path);
    }
}

void editor_drop(editor *ed, const char *path)
{
    if (prompt_is_open(&ed->prompt) || tasks_are_busy(&ed->tasks)) {
        messages_post(&ed->messages, LOAM_LOG_WARNING, "Finish what is under way, then drop %s again.",
                      path_name(path));
    } else if (path_is_world(path)) {
        world_files_close(&ed->files, CLOSE_FOR_OPEN, path);
    } else if (path_is_delta(path)) {
        delta_loader_start(&ed->delta_loader, path);
    } else {
        // Show the Import page first, so that it is already open if the file turns out to need more settings.
        selection_show_page(&ed->selection, PAGE_IMPORT);
        importer_choose_file(&ed->importer, path);
        importer_start(&ed->importer);
    }
}
