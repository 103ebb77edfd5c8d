// Keeping a copy of unsaved work, and finding it after a crash.
//
// Each editor locks a folder of its own under the root. One that can be locked has lost its editor, and holds work
// worth offering if it still has its note of origin.
#include "editor.h"

#include <string.h>
#include <time.h>

/// Seconds without a change after which a copy is made, and the most that steady work may put one off.
#define PAUSE 2.0
#define LONGEST_DELAY 60.0

line recovery_world_path(const recovery_folder *folder)
{
    return line_of("%s/world.loam", folder->path.text);
}

static line note_path(const recovery_folder *folder)
{
    return line_of("%s/origin", folder->path.text);
}

static void remove_entry(void *folder, const char *name)
{
    const loam_file_hooks files = loam_system_files();
    line path = line_of("%s/%s", (const char *)folder, name);
    if (!files.remove(NULL, path.text, NULL) && !files.is_link(NULL, path.text) &&
        files.list(NULL, path.text, remove_entry, path.text, NULL)) {
        files.remove(NULL, path.text, NULL);
    }
}

void recovery_release(recovery_folder *folder, bool keep)
{
    const loam_file_hooks files = loam_system_files();
    if (!folder->path.text[0]) {
        return;
    }
    if (!keep) {
        files.remove(NULL, note_path(folder).text, NULL);
        files.list(NULL, folder->path.text, remove_entry, folder->path.text, NULL);
        files.remove(NULL, folder->path.text, NULL);
    }
    files.unlock(NULL, folder->lock);
    *folder = (recovery_folder){0};
}

// The copy itself stays until the world is closed, as a recovered world's history may still read from it.
void recovery_withdraw(editor *ed)
{
    if (ed->recovery.own.path.text[0]) {
        loam_system_files().remove(NULL, note_path(&ed->recovery.own).text, NULL);
    }
    ed->recovery.revision = ed->saved_revision;
}

static void examine(void *context, const char *name)
{
    recovery *kept = context;
    const loam_file_hooks files = loam_system_files();
    recovery_folder folder = {.path = line_of("%s/%s", kept->root.text, name)};
    if (kept->found.path.text[0] || strncmp(name, "unsaved-", 8) != 0 || files.is_link(NULL, folder.path.text) ||
        !files.lock(NULL, folder.path.text, LOAM_LOCK_EXCLUSIVE, &folder.lock, NULL)) {
        return;
    }
    const line note = note_path(&folder);
    uint64_t size = 0;
    const bool has_note = files.measure(NULL, note.text, &size, NULL);
    if (has_note && size < PATH_SIZE && files.read(NULL, note.text, 0, folder.origin.text, (size_t)size, NULL)) {
        kept->found = folder;
    } else {
        recovery_release(&folder, has_note);
    }
}

void recovery_search(editor *ed)
{
    recovery *kept = &ed->recovery;
    if (kept->root.text[0]) {
        loam_system_files().list(NULL, kept->root.text, examine, kept, NULL);
    }
    ed->question = kept->found.path.text[0] ? QUESTION_RECOVER : ed->question;
}

static bool claim_folder(recovery *kept, loam_error *error)
{
    const loam_file_hooks files = loam_system_files();
    for (const char *slash = kept->root.text; (slash = strchr(slash + 1, '/'));) {
        files.make_folder(NULL, line_of("%.*s", (int)(slash - kept->root.text), kept->root.text).text, NULL);
    }
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    const line path = line_of("%s/unsaved-%lld-%ld", kept->root.text, (long long)now.tv_sec, now.tv_nsec);
    if (!files.make_folder(NULL, kept->root.text, error) || !files.make_folder(NULL, path.text, error) ||
        !files.lock(NULL, path.text, LOAM_LOCK_EXCLUSIVE, &kept->own.lock, error)) {
        return false;
    }
    kept->own.path = path;
    return true;
}

static bool run_copy(void *context, loam_error *error)
{
    editor *ed = context;
    const recovery_folder *own = &ed->recovery.own;
    const loam_file_hooks files = loam_system_files();
    if (!own->path.text[0] && !claim_folder(&ed->recovery, error)) {
        return false;
    }
    const line note = note_path(own), draft = line_of("%s.part", note.text);
    return loam_world_save_copy(ed->world, recovery_world_path(own).text, error) &&
           files.write(NULL, draft.text, ed->path.text, strlen(ed->path.text), error) &&
           files.sync(NULL, draft.text, error) && files.rename(NULL, draft.text, note.text, error);
}

// A world that is slow to copy is copied seldom, so that this takes a tenth of the time at most.
static void finish_copy(editor *ed, bool succeeded)
{
    recovery *kept = &ed->recovery;
    kept->revision = succeeded ? ed->task_start.revision : kept->revision;
    if (succeeded || !ed->job.is_cancelled) {
        kept->due = ed->clock + (succeeded ? 10 * (ed->clock - kept->started) : LONGEST_DELAY);
    }
}

void recovery_update(editor *ed)
{
    static const task copying = {.run = run_copy, .finish = finish_copy};
    recovery *kept = &ed->recovery;
    const bool is_needed = kept->root.text[0] && editor_is_unsaved(ed) && kept->revision != ed->seen_revision;
    const bool is_quiet = ed->clock - ed->last_change >= PAUSE || ed->clock - kept->started >= LONGEST_DELAY;
    if (is_needed && is_quiet && ed->clock >= kept->due && ed->bench.drag.kind == DRAG_NONE && !ed->has_quit) {
        kept->started = ed->clock;
        editor_start(ed, &copying);
    }
}
