// loam-edit, to which `loam edit` hands over. It is a program of its own so that `loam` needs no window system.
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
    window window; ///< First, as the clipboard's functions take this struct for it.
    edit_flags flags;
    screen screen;
    char layout[1 << 14];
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
    const line draft = line_of("%s.part", run->flags.layout);
    FILE *file = fopen(draft.text, "w");
    if (file) {
        fprintf(file, "%u %s\n%s", run->window.releases, editor_is_busy(run->screen.ed) ? "busy" : "idle", run->layout);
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
    line title = {""};
    bool is_active = true;
    int32_t unsettled = SETTLING_FRAMES, painted_messages = 0;
    while (!ed->has_quit) {
        // Time passes even in an idle editor: messages fade, and unsaved work is copied.
        const bool is_shown = !(SDL_GetWindowFlags(run->window.handle) & SDL_WINDOW_MINIMIZED);
        const double patience = unsettled > 1              ? 0
                                : !is_active || !is_shown  ? 0.5
                                : run->screen.scene.is_low ? 0.03
                                                           : 0.001;
        const bool has_events = window_read(&run->window, ed, patience);
        const bool was_active = is_active, was_busy = editor_is_busy(ed);
        is_active = update(run);
        message messages[MOST_MESSAGES];
        const int32_t message_count = editor_read_messages(ed, messages);
        const bool has_news = has_events || was_busy != editor_is_busy(ed) || message_count != painted_messages;
        const bool must_paint = unsettled > 0 || has_news || was_active || is_active;
        unsettled = has_news ? SETTLING_FRAMES : unsettled - (unsettled > 0);
        painted_messages = message_count;
        if (run->flags.layout[0] && unsettled <= 1) {
            write_layout(run);
        }
        // A steady stream of pointer motion never settles, but is drawn all the same.
        const bool is_early = window_is_behind() || (unsettled > 1 && !has_events && run->screen.scene.is_low);
        if (must_paint && is_shown && !is_early) {
            is_active |= screen_paint(&run->screen, false);
            SDL_GL_SwapWindow(run->window.handle);
        }
        if (strcmp(title.text, editor_title(ed).text) != 0) {
            title = editor_title(ed);
            SDL_SetWindowTitle(run->window.handle, line_of("%s - Loam", title.text).text);
        }
    }
}

static line recovery_root(void)
{
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && state[0]) {
        return line_of("%s/loam", state);
    }
    return home ? line_of("%s/.local/state/loam", home) : line_of("%s", "");
}

// A path with nothing at it names a new world, as it would for a text editor.
static void open_operand(editor *ed, const cli_arguments *arguments)
{
    const char *path = arguments->operands[0];
    char folder[PATH_SIZE] = ".";
    const line full =
        path[0] == '/' || !getcwd(folder, sizeof folder) ? line_of("%s", path) : line_of("%s/%s", folder, path);
    if (access(path, F_OK) != 0) {
        ed->path = full;
        return;
    }
    editor_drop(ed, full.text);
    if (path_is_world(path)) {
        editor_wait(ed);
    }
    const loam_terrain named = loam_terrain_find(ed->world, arguments->common.terrain);
    if (arguments->common.terrain[0] && named.id) {
        editor_select(ed, named);
        viewer_frame(&ed->viewer, ed->world, named);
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
    if (!editor_is_busy(ed)) {
        recovery_search(ed);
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
    // In place of the check at exit: once SDL has unloaded the GL driver and D-Bus, what they hold looks leaked.
    __lsan_do_leak_check();
#endif
    window_close(&run.window);
    return cli_finish(status);
}
