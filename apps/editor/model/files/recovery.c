#include "model/files/recovery.h"

#include <assert.h>
#include <string.h>
#include <time.h>

/// A copy is made after this many seconds without a change.
#define QUIET_SECONDS 2.0
/// Steady work puts a copy off for this many seconds at most. A copy that failed is tried again after as long.
#define LONGEST_DELAY 60.0

static text_line world_path(const recovery_folder *folder)
{
    return format_line("%s/world.loam", folder->path.text);
}

static text_line origin_path(const recovery_folder *folder)
{
    return format_line("%s/origin", folder->path.text);
}

// Removes a file, or a folder with all that is in it. Links are never followed.
static void remove_entry(void *folder, const char *name)
{
    const loam_file_hooks files = loam_system_files();
    text_line path = format_line("%s/%s", (const char *)folder, name);
    if (!files.remove(NULL, path.text, NULL) && !files.is_link(NULL, path.text) &&
        files.list(NULL, path.text, remove_entry, path.text, NULL)) {
        files.remove(NULL, path.text, NULL);
    }
}

static void release_folder(recovery_folder *folder, bool keep)
{
    const loam_file_hooks files = loam_system_files();
    if (!folder->path.text[0]) {
        return;
    }
    if (!keep) {
        files.remove(NULL, origin_path(folder).text, NULL);
        files.list(NULL, folder->path.text, remove_entry, folder->path.text, NULL);
        files.remove(NULL, folder->path.text, NULL);
    }
    files.unlock(NULL, folder->lock);
    *folder = (recovery_folder){0};
}

void recovery_free(recovery_state *recovery, bool keep_own)
{
    release_folder(&recovery->own, keep_own);
    release_folder(&recovery->found, true);
}

void recovery_reset(recovery_state *recovery)
{
    release_folder(&recovery->own, false);
    recovery->revision = recovery->document->saved_revision;
}

// The copy itself stays until the world is closed, because a recovered world's undo history may still read from it.
void recovery_mark_saved(recovery_state *recovery)
{
    if (recovery->own.path.text[0]) {
        loam_system_files().remove(NULL, origin_path(&recovery->own).text, NULL);
    }
    recovery->revision = recovery->document->saved_revision;
}

// Takes the first abandoned folder that holds work, and on the way removes abandoned folders that hold none.
static void examine_folder(void *context, const char *name)
{
    recovery_state *recovery = context;
    const loam_file_hooks files = loam_system_files();
    recovery_folder folder = {.path = format_line("%s/%s", recovery->root.text, name)};
    if (recovery->found.path.text[0] || strncmp(name, "unsaved-", 8) != 0 || files.is_link(NULL, folder.path.text) ||
        !files.lock(NULL, folder.path.text, LOAM_LOCK_EXCLUSIVE, &folder.lock, NULL)) {
        return;
    }
    const text_line origin = origin_path(&folder);
    uint64_t size = 0;
    const bool has_origin = files.measure(NULL, origin.text, &size, NULL);
    if (has_origin && size < PATH_SIZE && files.read(NULL, origin.text, 0, folder.origin.text, (size_t)size, NULL)) {
        recovery->found = folder;
    } else {
        release_folder(&folder, has_origin);
    }
}

bool recovery_search(recovery_state *recovery)
{
    if (recovery->root.text[0]) {
        loam_system_files().list(NULL, recovery->root.text, examine_folder, recovery, NULL);
    }
    return recovery->found.path.text[0];
}

text_line recovery_found_world_path(const recovery_state *recovery)
{
    assert(recovery->found.path.text[0]);
    return world_path(&recovery->found);
}

void recovery_adopt_found(recovery_state *recovery)
{
    assert(!recovery->own.path.text[0]);
    recovery->own = recovery->found;
    recovery->found = (recovery_folder){0};
}

void recovery_release_found(recovery_state *recovery, bool keep)
{
    release_folder(&recovery->found, keep);
}

static bool make_own_folder(recovery_state *recovery, loam_error *error)
{
    const loam_file_hooks files = loam_system_files();
    for (const char *slash = recovery->root.text; (slash = strchr(slash + 1, '/'));) {
        files.make_folder(NULL, format_line("%.*s", (int)(slash - recovery->root.text), recovery->root.text).text,
                          NULL);
    }
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    const text_line path = format_line("%s/unsaved-%lld-%ld", recovery->root.text, (long long)now.tv_sec, now.tv_nsec);
    if (!files.make_folder(NULL, recovery->root.text, error) || !files.make_folder(NULL, path.text, error) ||
        !files.lock(NULL, path.text, LOAM_LOCK_EXCLUSIVE, &recovery->own.lock, error)) {
        return false;
    }
    recovery->own.path = path;
    return true;
}

// The origin file is written last, and renamed into place, so a first copy that was cut short is never offered.
static bool run_copy(void *context, loam_error *error)
{
    recovery_state *recovery = context;
    const open_document *document = recovery->document;
    const loam_file_hooks files = loam_system_files();
    if (!recovery->own.path.text[0] && !make_own_folder(recovery, error)) {
        return false;
    }
    const text_line origin = origin_path(&recovery->own), draft = format_line("%s.part", origin.text);
    return loam_world_save_copy(document->world, world_path(&recovery->own).text, error) &&
           files.write(NULL, draft.text, document->path.text, strlen(document->path.text), error) &&
           files.sync(NULL, draft.text, error) && files.rename(NULL, draft.text, origin.text, error);
}

// A world that is slow to copy is copied seldom, so that copying takes a tenth of the time at most.
static void finish_copy(void *context, bool succeeded)
{
    recovery_state *recovery = context;
    const double now = recovery->document->clock;
    if (succeeded) {
        recovery->revision = recovery->tasks->start.revision;
        recovery->due = now + 10 * (now - recovery->started);
    } else if (!recovery->tasks->job.is_cancelled) {
        recovery->due = now + LONGEST_DELAY;
    }
}

void recovery_update(recovery_state *recovery)
{
    static const task copy_task = {"Keeping a copy of unsaved work", run_copy, finish_copy, .is_hidden = true};
    const open_document *document = recovery->document;
    const double now = document->clock;
    const bool is_needed =
        recovery->root.text[0] && document_is_unsaved(document) && recovery->revision != document->seen_revision;
    const bool is_time = now - document->last_change >= QUIET_SECONDS || now - recovery->started >= LONGEST_DELAY;
    if (is_needed && is_time && now >= recovery->due && recovery->drag->kind == DRAG_NONE) {
        recovery->started = now;
        tasks_start(recovery->tasks, &copy_task, recovery);
    }
}
