// The editor's life, its messages, tasks, history and selection.
#include "editor.h"

#include "vectors.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

line line_of(const char *format, ...)
{
    line made;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

static void drop_message(editor *ed, int32_t index)
{
    ed->message_count--;
    memmove(ed->messages + index, ed->messages + index + 1, (size_t)(ed->message_count - index) * sizeof(message));
}

void editor_say(editor *ed, loam_log_level level, const char *words)
{
    pthread_mutex_lock(&ed->message_mutex);
    for (int32_t i = ed->message_count - 1; i >= 0; i--) {
        if (strcmp(ed->messages[i].words.text, words) == 0 || (i == 0 && ed->message_count == MOST_MESSAGES)) {
            drop_message(ed, i);
        }
    }
    ed->messages[ed->message_count++] = (message){level, line_of("%s", words), level == LOAM_LOG_NOTE ? 4 : 12};
    pthread_mutex_unlock(&ed->message_mutex);
}

int32_t editor_read_messages(editor *ed, message messages[MOST_MESSAGES])
{
    pthread_mutex_lock(&ed->message_mutex);
    const int32_t count = ed->message_count;
    memcpy(messages, ed->messages, sizeof ed->messages);
    pthread_mutex_unlock(&ed->message_mutex);
    return count;
}

static void age_messages(editor *ed, double seconds)
{
    pthread_mutex_lock(&ed->message_mutex);
    for (int32_t i = ed->message_count - 1; i >= 0; i--) {
        ed->messages[i].seconds_left -= seconds;
        if (ed->messages[i].seconds_left <= 0) {
            drop_message(ed, i);
        }
    }
    pthread_mutex_unlock(&ed->message_mutex);
}

static void log_message(void *context, loam_log_level level, const char *words)
{
    editor_say(context, level, words);
}

static bool make_forms(editor *ed)
{
    const loam_properties properties = loam_properties_defaults();
    const loam_generate_desc generator = loam_generate_defaults();
    const loam_voxel_desc voxel_generator = loam_voxel_defaults();
    const loam_import_desc importer = loam_import_defaults();
    const loam_export_desc exporter = loam_export_defaults();
    return form_init(&ed->properties, loam_properties_fields(), &properties) &&
           form_init(&ed->grid, grid_fields(), &(grid_values){0}) &&
           form_init(&ed->generator, loam_generate_fields(), &generator) &&
           form_init(&ed->voxel_generator, loam_voxel_fields(), &voxel_generator) &&
           form_init(&ed->importer, loam_import_fields(), &importer) &&
           form_init(&ed->exporter, loam_export_fields(), &exporter) &&
           form_init(&ed->bench.target, target_fields(), &(target_values){0});
}

editor *editor_create(const loam_world_desc *host, const char *recovery_root, loam_error *error)
{
    editor *ed = calloc(1, sizeof *ed);
    if (ed) {
        pthread_mutex_init(&ed->message_mutex, NULL);
    }
    if (!ed || !make_forms(ed)) {
        *error = (loam_error){LOAM_ERROR_MEMORY, "out of memory while starting the editor"};
        editor_destroy(ed);
        return NULL;
    }
    ed->host = host ? *host : loam_world_defaults();
    ed->host.log = (loam_log){.write = log_message, .context = ed};
    ed->host.progress = job_progress();
    ed->viewer = viewer_make();
    ed->page = PAGE_GENERATE;
    ed->bench.shape = LOAM_TARGET_BRUSH;
    ed->recovery.root = line_of("%s", recovery_root ? recovery_root : "");
    ed->world = loam_world_create(&ed->host, error);
    if (!ed->world) {
        editor_destroy(ed);
        return NULL;
    }
    return ed;
}

void editor_destroy(editor *ed)
{
    if (!ed) {
        return;
    }
    ed->job.is_cancelled = ed->preview.job.is_cancelled = true;
    job_collect(&ed->job, true);
    job_collect(&ed->preview.job, true);
    pointer_release(ed);
    // Work that the user has not agreed to lose stays recoverable.
    const bool keep_copy = !ed->has_quit && editor_is_unsaved(ed);
    if (ed->on_close) {
        ed->on_close(ed->on_close_context);
    }
    bodies_clear(ed);
    loam_world_destroy(ed->opened);
    loam_world_destroy(ed->world);
    recovery_release(&ed->recovery.own, keep_copy);
    recovery_release(&ed->recovery.found, true);
    form *forms[] = {&ed->properties, &ed->grid,     &ed->generator,    &ed->voxel_generator,
                     &ed->importer,   &ed->exporter, &ed->bench.target, NULL};
    for (form **sheet = forms; *sheet; sheet++) {
        form_free(*sheet);
    }
    for (int32_t i = 0; i < MOST_TOOLS; i++) {
        form_free(&ed->bench.forms[i]);
    }
    free(ed->bench.stamp);
    pthread_mutex_destroy(&ed->message_mutex);
    free(ed);
}

static uint64_t revision_of(const editor *ed)
{
    return loam_world_get_stats(ed->world).revision;
}

bool editor_is_unsaved(const editor *ed)
{
    return revision_of(ed) != ed->saved_revision;
}

checkpoint editor_checkpoint(const editor *ed)
{
    return (checkpoint){revision_of(ed), !editor_is_unsaved(ed)};
}

void editor_take_back(editor *ed, checkpoint start)
{
    loam_error error;
    if (revision_of(ed) == start.revision) {
        return;
    }
    if (!loam_undo(ed->world, &error)) {
        editor_say(ed, LOAM_LOG_ERROR, error.message);
        return;
    }
    ed->void_steps = 1;
    ed->saved_revision = start.was_saved ? revision_of(ed) : ed->saved_revision;
}

// Brings what is shown into line with a world that may have changed. No task may be running.
static void catch_up(editor *ed)
{
    const loam_history_info history = loam_history_get_info(ed->world);
    ed->void_steps = history.redo_steps > 0 ? ed->void_steps : 0;
    ed->undo_steps = history.undo_steps;
    ed->redo_steps = history.redo_steps - ed->void_steps;
    if (revision_of(ed) != ed->seen_revision) {
        ed->seen_revision = revision_of(ed);
        ed->last_change = ed->clock;
    }
    if (!loam_terrain_exists(ed->world, ed->selected)) {
        loam_terrain first = {0};
        loam_terrain_list(ed->world, &first, 1);
        if (first.id != ed->selected.id) {
            editor_select(ed, first);
        }
    } else if (ed->page == PAGE_PROPERTIES && ed->properties_revision != editor_selected_info(ed).revision) {
        properties_load(ed, true);
    }
}

static void collect_task(editor *ed, bool wait)
{
    job_collect(&ed->job, wait);
    if (!ed->task || ed->job.run) {
        return;
    }
    if (!ed->job.succeeded && ed->job.error.code == LOAM_ERROR_PENDING && !ed->job.is_cancelled && !wait) {
        if (ed->task_arrivals != ed->arrivals) {
            editor_start(ed, ed->task);
        }
        return;
    }
    const task *ended = ed->task;
    ed->task = NULL;
    const bool is_regretted = ed->job.succeeded && ed->job.is_cancelled && ended->is_undoable;
    if (is_regretted) {
        editor_take_back(ed, ed->task_start);
    }
    if (is_regretted || (!ed->job.succeeded && ed->job.is_cancelled)) {
        if (ended->title) {
            editor_say(ed, LOAM_LOG_NOTE, "Cancelled. Nothing has changed.");
        }
    } else if (!ed->job.succeeded) {
        const char *what = ended->title ? ended->title : "Keeping a copy of unsaved work";
        editor_say(ed, LOAM_LOG_ERROR, line_of("%s failed: %s", what, ed->job.error.message).text);
    }
    if (ended->finish) {
        ended->finish(ed, ed->job.succeeded && !is_regretted);
    }
    if (!ed->task) {
        catch_up(ed);
    }
}

bool editor_is_busy(const editor *ed)
{
    return ed->task && ed->task->title;
}

bool editor_take_turn(editor *ed)
{
    if (editor_is_busy(ed)) {
        return false;
    }
    pointer_release(ed);
    editor_cancel(ed);
    collect_task(ed, true);
    return true;
}

void editor_start(editor *ed, const task *work)
{
    ed->task = work;
    ed->task_start = editor_checkpoint(ed);
    ed->task_arrivals = ed->arrivals;
    job_start(&ed->job, work->run, ed);
}

void editor_cancel(editor *ed)
{
    ed->job.is_cancelled = true;
    ed->steps_wanted = 0;
}

void editor_wait(editor *ed)
{
    while (ed->task) {
        collect_task(ed, true);
    }
    catch_up(ed);
}

bool editor_stream(editor *ed, double seconds)
{
    loam_stream_update(ed->world, &(loam_stream_viewer){ed->viewer.eye, 128, INFINITY}, 1, seconds, NULL);
    return ed->never_waits && loam_stream_get_stats(ed->world).waiting_chunks > 0;
}

bool editor_update(editor *ed, steering keys, double seconds)
{
    ed->clock += seconds;
    // Nobody reads during a frame that stalls.
    age_messages(ed, fmin(seconds, 0.5));
    if (editor_is_busy(ed)) {
        job_linger(&ed->job);
    }
    collect_task(ed, false);
    if (!ed->task) {
        catch_up(ed);
        recovery_update(ed);
    }
    const bool is_moving = viewer_update(&ed->viewer, ed->world, keys, fmin(seconds, 0.25));
    // Only steering drags the brush. Were being lifted by the ground to do so, a held brush would feed on itself.
    if (ed->bench.is_pointing && (keys.forward != 0 || keys.right != 0 || keys.up != 0)) {
        pointer_move(ed, ed->bench.pointer);
    }
    const bool is_loading = editor_stream(ed, 0.002);
    const bool is_falling = bodies_update(ed, seconds);
    return preview_update(ed) || is_moving || is_falling || is_loading || editor_is_busy(ed);
}

static bool run_undo(void *context, loam_error *error)
{
    return loam_undo(((editor *)context)->world, error);
}

static bool run_redo(void *context, loam_error *error)
{
    return loam_redo(((editor *)context)->world, error);
}

static void travel_on(editor *ed, bool succeeded)
{
    static const task undoing = {.title = "Undoing", .run = run_undo, .finish = travel_on};
    static const task redoing = {.title = "Redoing", .run = run_redo, .finish = travel_on};
    catch_up(ed);
    ed->steps_wanted = succeeded ? (int32_t)clamp(ed->steps_wanted, -ed->undo_steps, ed->redo_steps) : 0;
    if (ed->steps_wanted != 0) {
        editor_start(ed, ed->steps_wanted < 0 ? &undoing : &redoing);
        ed->steps_wanted += ed->steps_wanted < 0 ? 1 : -1;
    }
}

// Presses that come faster than the steps can be taken are counted, and not lost.
static void travel(editor *ed, int32_t steps)
{
    if (ed->task && ed->task->finish == travel_on) {
        ed->steps_wanted += steps;
    } else if (editor_take_turn(ed)) {
        ed->steps_wanted = steps;
        travel_on(ed, true);
    }
}

void editor_undo(editor *ed)
{
    if (!pointer_cancel(ed)) {
        travel(ed, -1);
    }
}

void editor_redo(editor *ed)
{
    travel(ed, 1);
}

line editor_label(const editor *ed, loam_terrain terrain)
{
    loam_properties properties = loam_properties_defaults();
    loam_terrain_get_properties(ed->world, terrain, &properties, NULL);
    return line_of("%s", properties.name[0] ? properties.name : "terrain");
}

loam_terrain_info editor_selected_info(const editor *ed)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    loam_terrain_get_info(ed->world, ed->selected, &info, NULL);
    return info;
}

void editor_select(editor *ed, loam_terrain terrain)
{
    if (editor_is_busy(ed)) {
        return;
    }
    editor_show(ed, terrain.id ? PAGE_TERRAIN : PAGE_GENERATE);
    if (terrain.id != ed->selected.id) {
        ed->selected = terrain;
        bench_reset_target(ed);
    }
}

void editor_show(editor *ed, page wanted)
{
    if (editor_is_busy(ed)) {
        return;
    }
    pointer_release(ed);
    ed->page = wanted;
    if (wanted == PAGE_PROPERTIES) {
        properties_load(ed, false);
    }
}

void editor_remove_selected(editor *ed)
{
    if (ed->selected.id && editor_take_turn(ed)) {
        const line note = line_of("Removed %s. Undo brings it back.", editor_label(ed, ed->selected).text);
        loam_error error;
        const bool done = loam_terrain_remove(ed->world, ed->selected, &error);
        editor_say(ed, done ? LOAM_LOG_NOTE : LOAM_LOG_ERROR, done ? note.text : error.message);
        catch_up(ed);
    }
}

void editor_set_gait(editor *ed, gait wanted)
{
    pointer_release(ed);
    if (!viewer_set_gait(&ed->viewer, ed->world, ed->selected, wanted)) {
        editor_say(ed, LOAM_LOG_WARNING, "There is no ground to walk on. Generate or import a terrain first.");
    }
}
