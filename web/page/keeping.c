// Keeping the work across a reload: soon after each change it is written to a file, which the scripts store.
#include "page.h"

#include <math.h>

/// Seconds without a change after which the work is kept.
#define PAUSE 0.5
/// Seconds before work that could not be written is tried again.
#define RETRY_PAUSE 1.0
#define LONGEST_REST 10.0

static work_version current_version(const editor *ed)
{
    return (work_version){ed->worlds_opened, loam_world_get_stats(ed->world).revision};
}

static bool is_kept(const tab *open)
{
    const work_version now = current_version(open->ed);
    return open->keeping.kept.world == now.world && open->keeping.kept.revision == now.revision;
}

void keeping_mark(tab *open)
{
    open->keeping.kept = current_version(open->ed);
}

void page_mark_fresh(bool is_remote)
{
    editor *ed = the_tab.ed;
    loam_history_clear(ed->world);
    keeping_mark(&the_tab);
    ed->saved_revision = the_tab.keeping.kept.revision;
    the_tab.keeping.remote_world = is_remote ? ed->worlds_opened : 0;
}

void page_keep_again(void)
{
    the_tab.keeping.kept.revision = UINT64_MAX;
    the_tab.keeping.due = 0;
}

static bool is_delta(const tab *open)
{
    return open->keeping.remote_world != 0 && open->keeping.remote_world == open->ed->worlds_opened;
}

static bool write_delta(loam_world *world, loam_error *error)
{
    loam_delta *delta = loam_delta_create(world, NULL, error);
    const bool done = delta && loam_system_files().write(NULL, KEPT_DELTA, delta->bytes, delta->size, error);
    loam_delta_destroy(delta);
    return done;
}

// The task itself never fails, since the editor would then show a passing message, or wait for the host in silence.
static bool run_keep(void *context, loam_error *error)
{
    (void)error;
    loam_world *world = ((editor *)context)->world;
    keeping *state = &the_tab.keeping;
    state->is_written = is_delta(&the_tab) ? write_delta(world, &state->failure)
                                           : loam_world_save_copy(world, KEPT_WORLD, &state->failure);
    return true;
}

static void finish_keep(editor *ed, bool succeeded)
{
    (void)succeeded;
    keeping *state = &the_tab.keeping;
    // Work that is slow to keep is kept seldom.
    const double rest = fmin(4 * (ed->clock - state->started), LONGEST_REST);
    if (state->is_written) {
        state->kept = state->writing;
        state->due = ed->clock + rest;
        host_keep(is_delta(&the_tab) ? KEPT_DELTA : KEPT_WORLD, path_name(ed->path.text), editor_is_unsaved(ed));
    } else if (state->failure.code != LOAM_ERROR_CANCELLED) {
        state->due = ed->clock + fmax(rest, RETRY_PAUSE);
        host_cannot_keep(state->failure.message);
    }
}

static void start_keeping(tab *open)
{
    static const task copying = {.run = run_keep, .finish = finish_keep};
    editor *ed = open->ed;
    // A new, empty world is no work, and must not come before another tab's at the next visit.
    if (!editor_is_unsaved(ed) && !is_delta(open) && loam_terrain_list(ed->world, NULL, 0) == 0) {
        keeping_mark(open);
        host_keep_nothing();
        return;
    }
    open->keeping.started = ed->clock;
    open->keeping.writing = current_version(ed);
    editor_start(ed, &copying);
}

bool keeping_update(tab *open)
{
    const editor *ed = open->ed;
    const bool is_quiet = ed->clock - ed->last_change >= PAUSE && ed->bench.drag.kind == DRAG_NONE;
    if (open->keeping.is_on && !is_kept(open) && is_quiet && ed->clock >= open->keeping.due && !ed->task &&
        !ed->has_quit) {
        start_keeping(open);
    }
    return !open->keeping.is_on || is_kept(open);
}

void page_keep_now(void)
{
    editor *ed = the_tab.ed;
    if (the_tab.keeping.is_on && !ed->has_quit && !is_kept(&the_tab) && editor_take_turn(ed) && !is_kept(&the_tab)) {
        start_keeping(&the_tab);
        editor_wait(ed);
    }
}

void page_start_keeping(void)
{
    the_tab.keeping.is_on = true;
}
