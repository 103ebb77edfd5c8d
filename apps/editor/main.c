// The command line and the frame loop of loam-edit, which `loam edit` runs. It is a separate program so that `loam`
// needs no window system.
#include "model/common/paths.h"
#include "support/cli.h"
#include "ui/screen.h"
#include "window.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

/// Widgets take a few frames to find their sizes after anything has happened.
enum {
    SETTLING_FRAMES = 4
};

typedef struct edit_flags {
    loam_extent window;
    double scale;
    quality quality;
    char layout[PATH_SIZE];
} edit_flags;

static const char *const qualities[] = {"auto", "high", "low", NULL};

static const loam_field flag_fields[] = {
    {CLI_INT(edit_flags, window, 400, 16384), .initial = {1360, 820}, .help = "Its width and height, before scaling"},
    {CLI_NUMBER(edit_flags, scale, 0.5, 4), CLI_UNSET, .help = "Of text and widgets; by default the display's"},
    {CLI_CHOICE(edit_flags, quality, qualities), .help = "Of the landscape; auto is low where there is no GPU"},
    {CLI_TEXT(edit_flags, layout),
     .help = "Keep a list of the widgets in this file, for scripts that drive the window"},
};
static const loam_fields flag_table = CLI_TABLE(edit_flags, flag_fields);

typedef struct session {
    window window; ///< First, because the clipboard functions get the session's address and use it as a window.
    edit_flags flags;
    screen screen;
    char layout[1 << 14]; ///< The list of widgets for --layout.
} session;

static void note_widget(void *context, const char *label, ui_point place, bool is_enabled)
{
    session *run = context;
    const size_t length = strlen(run->layout);
    snprintf(run->layout + length, sizeof run->layout - length, "%.0f %.0f %s %s\n", place.x * run->window.scale,
             place.y * run->window.scale, is_enabled ? "on" : "off", label);
}

static void write_layout(const session *run)
{
    const text_line draft = format_line("%s.part", run->flags.layout);
    FILE *file = fopen(draft.text, "w");
    if (file) {
        fprintf(file, "%u %s\n%s", run->window.releases, tasks_are_busy(&run->screen.ed->tasks) ? "busy" : "idle",
                run->layout);
        fclose(file);
        rename(draft.text, run->flags.layout);
    }
}

static bool update(session *run)
{
    run->layout[0] = '\0';
    return screen_update(&run->screen, &run->window.input, window_pixels_per_point(&run->window));
}

static void run_frames(session *run)
{
    editor *ed = run->screen.ed;
    text_line title = {""};
    bool is_active = true;
    int32_t unsettled = SETTLING_FRAMES, painted_messages = 0;
    while (!ed->files.has_quit) {
        // Even an idle editor wakes now and then, to expire messages and to copy unsaved work.
        const bool is_shown = !(SDL_GetWindowFlags(run->window.handle) & SDL_WINDOW_MINIMIZED);
        const double timeout = unsettled > 1              ? 0
                               : !is_active || !is_shown  ? 0.5
                               : run->screen.scene.is_low ? 0.03
                                                          : 0.001;
        const bool has_events = window_read(&run->window, ed, timeout);
        const bool was_active = is_active, was_busy = tasks_are_busy(&ed->tasks);
        is_active = update(run);
        message messages[MOST_MESSAGES];
        const int32_t message_count = messages_read(&ed->messages, messages);
        const bool has_changed =
            has_events || was_busy != tasks_are_busy(&ed->tasks) || message_count != painted_messages;
        const bool must_paint = unsettled > 0 || has_changed || was_active || is_active;
        unsettled = has_changed ? SETTLING_FRAMES : unsettled - (unsettled > 0);
        painted_messages = message_count;
        if (run->flags.layout[0] && unsettled <= 1) {
            write_layout(run);
        }
        // Skip painting while input is queued, and at low quality while the widgets settle. A frame with new events is
        // still painted, or steady pointer motion would never be drawn.
        const bool is_early = window_is_behind() || (unsettled > 1 && !has_events && run->screen.scene.is_low);
        if (must_paint && is_shown && !is_early) {
            is_active |= screen_paint(&run->screen, false);
            SDL_GL_SwapWindow(run->window.handle);
        }
        if (strcmp(title.text, document_title(&ed->document).text) != 0) {
            title = document_title(&ed->document);
            SDL_SetWindowTitle(run->window.handle, format_line("%s - Loam", title.text).text);
        }
    }
}

static text_line recovery_root(void)
{
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && state[0]) {
        return format_line("%s/loam", state);
    }
    return home ? format_line("%s/.local/state/loam", home) : format_line("%s", "");
}

// A path with nothing at it names a new world, as it would for a text editor.
static void open_operand(editor *ed, const cli_arguments *arguments)
{
    const char *path = arguments->operands[0];
    char folder[PATH_SIZE] = ".";
    const text_line full =
        path[0] == '/' || !getcwd(folder, sizeof folder) ? format_line("%s", path) : format_line("%s/%s", folder, path);
    if (access(path, F_OK) != 0) {
        ed->document.path = full;
        return;
    }
    editor_drop(ed, full.text);
    if (path_is_world(path)) {
        tasks_wait(&ed->tasks);
    }
    const loam_terrain named = loam_terrain_find(ed->document.world, arguments->common.terrain);
    if (arguments->common.terrain[0] && named.id) {
        selection_select(&ed->selection, named);
        viewer_frame(&ed->viewer, ed->document.world, named);
    }
}

static int edit(session *run, const cli_arguments *arguments)
{
    const loam_world_desc host = cli_world_desc(arguments);
    loam_error error;
    editor *ed = editor_create(&host, recovery_root().text, &error);
    if (!ed) {
        return cli_fail(&error);
    }
    ui_start(&(ui_host){EDITOR_FONT, window_paste, window_copy, run->flags.layout[0] ? note_widget : NULL, run, false});
    screen_init(&run->screen, ed, SDL_GL_GetProcAddress, run->flags.quality);
    window_read(&run->window, ed, 0);
    update(run);
    if (arguments->operand_count > 0) {
        open_operand(ed, arguments);
    }
    if (!tasks_are_busy(&ed->tasks)) {
        editor_offer_recovery(ed);
    }
    run_frames(run);
    editor_destroy(ed);
    screen_free(&run->screen);
    ui_stop();
    return CLI_SUCCESS;
}

int main(int count, char **words)
{
    session run = {0};
    cli_reset(&flag_table, &run.flags);
    const cli_command command = {
        .name = "edit",
        .operands = {"[WORLD]"},
        .summary = "Opens a window in which to walk a world and change it. WORLD may also be a heightmap to import, or "
                   "the name of a world to make. F1 lists the keys.",
        .examples = {"loam edit", "loam edit island.loam", "loam edit alps.tif --scale 2"},
        .groups = {{"Window", &flag_table, &run.flags}},
    };
    const cli_arguments arguments = cli_parse(&command, count - 1, words + 1);
    loam_error error;
    if (!window_open(&run.window, run.flags.window, run.flags.scale, &error)) {
        return cli_finish(cli_fail(&error));
    }
    const int status = edit(&run, &arguments);
#ifdef __SANITIZE_ADDRESS__
    // Check for leaks now and not at exit. Once SDL has unloaded the GL driver and D-Bus, what they hold looks leaked.
    __lsan_do_leak_check();
#endif
    window_close(&run.window);
    return cli_finish(status);
}
