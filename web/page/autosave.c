#include "autosave.h"

#include "model/common/paths.h"
#include "page.h"

#include <math.h>

/// The work is written after this many seconds without a change.
#define QUIET_SECONDS 0.5
/// The least number of seconds before a write that failed is tried again.
#define RETRY_SECONDS 1.0
/// The most seconds that a slow write puts off the next one.
#define LONGEST_INTERVAL 10.0

static work_version current_version(const open_document *document)
{
    return (work_version){document->worlds_opened, document_revision(document)};
}

static bool is_stored(const autosave_state *autosave)
{
    const work_version now = current_version(autosave->document);
    return autosave->stored.world == now.world && autosave->stored.revision == now.revision;
}

void autosave_mark_stored(autosave_state *autosave)
{
    autosave->stored = current_version(autosave->document);
}

void autosave_mark_lost(autosave_state *autosave)
{
    autosave->stored.revision = UINT64_MAX;
    autosave->due = 0;
}

static bool is_delta(const autosave_state *autosave)
{
    return autosave->remote_world != 0 && autosave->remote_world == autosave->document->worlds_opened;
}

static bool write_delta(loam_world *world, loam_error *error)
{
    loam_delta *delta = loam_delta_create(world, NULL, error);
    const bool done = delta && loam_system_files().write(NULL, AUTOSAVE_DELTA, delta->bytes, delta->size, error);
    loam_delta_destroy(delta);
    return done;
}

// The task always reports success, and keeps its real outcome apart. On a failure the task runner would show a message
// that soon fades, or wait silently for a pending file, where the user needs a warning that stays.
static bool run_write(void *context, loam_error *error)
{
    (void)error;
    autosave_state *autosave = context;
    loam_world *world = autosave->document->world;
    autosave->is_written = is_delta(autosave) ? write_delta(world, &autosave->failure)
                                              : loam_world_save_copy(world, AUTOSAVE_WORLD, &autosave->failure);
    return true;
}

static void finish_write(void *context, bool succeeded)
{
    (void)succeeded;
    autosave_state *autosave = context;
    const open_document *document = autosave->document;
    // Work that is slow to write is written seldom.
    const double interval = fmin(4 * (document->clock - autosave->started), LONGEST_INTERVAL);
    if (autosave->is_written) {
        autosave->stored = autosave->writing;
        autosave->due = document->clock + interval;
        host_store_autosave(is_delta(autosave) ? AUTOSAVE_DELTA : AUTOSAVE_WORLD, path_name(document->path.text),
                            document_is_unsaved(document));
    } else if (autosave->failure.code != LOAM_ERROR_CANCELLED) {
        autosave->due = document->clock + fmax(interval, RETRY_SECONDS);
        host_autosave_failed(autosave->failure.message);
    }
}

static void start_write(autosave_state *autosave)
{
    static const task write_task = {"Autosaving", run_write, finish_write, .is_hidden = true};
    const open_document *document = autosave->document;
    // A new, empty world is not stored. As the newest record it would open in place of another tab's work next time.
    if (!document_is_unsaved(document) && !is_delta(autosave) && loam_terrain_list(document->world, NULL, 0) == 0) {
        autosave_mark_stored(autosave);
        host_clear_autosave();
        return;
    }
    autosave->started = document->clock;
    autosave->writing = current_version(document);
    tasks_start(autosave->tasks, &write_task, autosave);
}

static bool is_needed(const autosave_state *autosave)
{
    return autosave->is_on && !autosave->files->has_quit && !is_stored(autosave);
}

bool autosave_update(autosave_state *autosave)
{
    const open_document *document = autosave->document;
    const bool is_quiet = document->clock - document->last_change >= QUIET_SECONDS && autosave->drag->kind == DRAG_NONE;
    if (is_needed(autosave) && is_quiet && document->clock >= autosave->due && !autosave->tasks->current) {
        start_write(autosave);
    }
    return !autosave->is_on || is_stored(autosave);
}

void autosave_now(autosave_state *autosave)
{
    // Claiming the world finishes any write that is under way, which may leave nothing to do.
    if (is_needed(autosave) && tasks_claim_world(autosave->tasks) && !is_stored(autosave)) {
        start_write(autosave);
        tasks_wait(autosave->tasks);
    }
}
