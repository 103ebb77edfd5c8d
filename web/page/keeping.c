// Keeping the work across a reload: soon after each change it is written to a file, which the scripts store.
#include "page.h"

#include <math.h>
#include <stdlib.h>

/// Seconds without a change after which the work is kept.
#define PAUSE 0.5

// Ids are never used twice, so this changes when any terrain is added, removed or resized.
static uint64_t sum_up_terrains(const loam_world *world)
{
    loam_terrain terrains[256];
    const int32_t count = loam_terrain_list(world, terrains, COUNT_OF(terrains));
    uint64_t sum = (uint64_t)count;
    for (int32_t i = 0; i < count && i < COUNT_OF(terrains); i++) {
        sum = sum * 1000003 + terrains[i].id;
    }
    return sum;
}

static void note_kept(tab *open)
{
    open->keeping.world = open->ed->worlds_opened;
    open->keeping.revision = loam_world_get_stats(open->ed->world).revision;
}

void page_mark_fresh(bool is_remote)
{
    editor *ed = the_tab.ed;
    loam_history_clear(ed->world);
    note_kept(&the_tab);
    ed->saved_revision = the_tab.keeping.revision;
    the_tab.keeping.remote_world = is_remote ? ed->worlds_opened : 0;
    the_tab.keeping.remote_terrains = sum_up_terrains(ed->world);
}

void page_mark_kept(const char *name, bool is_unsaved)
{
    editor *ed = the_tab.ed;
    note_kept(&the_tab);
    ed->path = line_of(OUT_FOLDER "%s", name);
    ed->saved_revision = is_unsaved && ed->job.succeeded ? UINT64_MAX : the_tab.keeping.revision;
    if (ed->job.succeeded) {
        editor_say(ed, LOAM_LOG_NOTE, "This is your earlier work. File, Start again discards it.");
    }
}

static bool run_restore(void *context, loam_error *error)
{
    const loam_file_hooks files = loam_system_files();
    uint64_t size = 0;
    *error = (loam_error){LOAM_ERROR_MEMORY, "out of memory"};
    void *bytes = files.measure(NULL, KEPT_DELTA, &size, error) ? malloc((size_t)size + 1) : NULL;
    const bool done = bytes && files.read(NULL, KEPT_DELTA, 0, bytes, (size_t)size, error) &&
                      loam_delta_apply(((editor *)context)->world, bytes, (size_t)size, error);
    free(bytes);
    return done;
}

void page_apply_kept_delta(void)
{
    static const task restoring = {.title = "Restoring your changes", .run = run_restore};
    if (editor_take_turn(the_tab.ed)) {
        editor_start(the_tab.ed, &restoring);
    }
}

static bool run_keep(void *context, loam_error *error)
{
    editor *ed = context;
    if (!the_tab.keeping.is_delta) {
        return loam_world_save_copy(ed->world, KEPT_WORLD, error);
    }
    loam_delta *delta = loam_delta_create(ed->world, NULL, error);
    const bool done = delta && loam_system_files().write(NULL, KEPT_DELTA, delta->bytes, delta->size, error);
    loam_delta_destroy(delta);
    return done;
}

// Work that is slow to keep is kept seldom, and a failure is not tried again until the next change.
static void finish_keep(editor *ed, bool succeeded)
{
    keeping *kept = &the_tab.keeping;
    if (succeeded) {
        host_keep(kept->is_delta ? KEPT_DELTA : KEPT_WORLD, path_name(ed->path.text), editor_is_unsaved(ed));
    }
    if (succeeded || !ed->job.is_cancelled) {
        note_kept(&the_tab);
        kept->due = ed->clock + fmin(4 * (ed->clock - kept->started), 10);
    }
}

static bool is_kept(const tab *open)
{
    return open->keeping.world == open->ed->worlds_opened &&
           open->keeping.revision == loam_world_get_stats(open->ed->world).revision;
}

static void start_keeping(tab *open)
{
    static const task copying = {.run = run_keep, .finish = finish_keep};
    keeping *kept = &open->keeping;
    editor *ed = open->ed;
    kept->started = ed->clock;
    kept->is_delta = kept->remote_world != 0 && kept->remote_world == ed->worlds_opened &&
                     kept->remote_terrains == sum_up_terrains(ed->world);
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
    return is_kept(open);
}

void page_keep_now(void)
{
    editor *ed = the_tab.ed;
    if (the_tab.keeping.is_on && !is_kept(&the_tab) && !ed->has_quit && editor_take_turn(ed)) {
        start_keeping(&the_tab);
        editor_wait(ed);
    }
}

void page_start_keeping(void)
{
    the_tab.keeping.is_on = true;
}
