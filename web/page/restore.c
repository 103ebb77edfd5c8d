// The calls by which the scripts restore the work of an earlier visit, onto a world that may have been republished
// since, and then control autosave.
#include "page.h"

#include "model/common/paths.h"
#include "tab.h"

#include <stdlib.h>

/// The outcome of merging the autosaved delta, until the user has been told of it.
static loam_merge *last_merge;

void page_mark_fresh(bool is_remote)
{
    open_document *document = &the_tab.ed->document;
    loam_history_clear(document->world);
    autosave_mark_stored(&the_tab.autosave);
    document_set_saved(document, true);
    the_tab.autosave.remote_world = is_remote ? document->worlds_opened : 0;
}

static bool run_merge(void *context, loam_error *error)
{
    const open_document *document = context;
    size_t size = 0;
    void *bytes = path_read(AUTOSAVE_DELTA, SIZE_MAX, &size, error);
    last_merge = bytes ? loam_delta_merge(document->world, bytes, size, error) : NULL;
    free(bytes);
    return last_merge != NULL;
}

void page_merge_autosaved_delta(void)
{
    static const task merge_task = {.title = "Restoring your changes", .run = run_merge};
    if (tasks_claim_world(&the_tab.ed->tasks)) {
        tasks_start(&the_tab.ed->tasks, &merge_task, &the_tab.ed->document);
    }
}

const char *page_get_failure(void)
{
    const job *last = &the_tab.ed->tasks.job;
    return last->succeeded ? "" : last->is_cancelled ? "it was cancelled" : last->error.message;
}

// The first conflict with this outcome, or NULL.
static const loam_conflict *find_conflict(const loam_merge *merge, loam_conflict_outcome outcome)
{
    for (int64_t i = 0; merge && i < merge->conflict_count; i++) {
        if (merge->conflicts[i].outcome == outcome) {
            return &merge->conflicts[i];
        }
    }
    return NULL;
}

static void tell_conflict(message_log *messages, const loam_conflict *conflict, const char *outcome)
{
    if (!conflict) {
        return;
    }
    const loam_rect bounds = conflict->bounds;
    const text_line place =
        format_line(" near %.0f, %.0f", (bounds.min.x + bounds.max.x) / 2, (bounds.min.z + bounds.max.z) / 2);
    messages_post(messages, LOAM_LOG_WARNING,
                  "This world has been republished, and both you and the new version changed %s%s. %s", conflict->what,
                  conflict->samples > 0 ? place.text : "", outcome);
}

bool page_mark_restored(const char *name, bool is_unsaved)
{
    open_document *document = &the_tab.ed->document;
    message_log *messages = &the_tab.ed->messages;
    autosave_mark_stored(&the_tab.autosave);
    document->path = format_line(OUT_FOLDER "%s", name);
    document_set_saved(document, !is_unsaved);
    messages_post(messages, LOAM_LOG_NOTE, "This is your earlier work. File, Start again discards it.");
    tell_conflict(messages, find_conflict(last_merge, LOAM_CONFLICT_ADDED), "Your changes are added to its ground.");
    tell_conflict(messages, find_conflict(last_merge, LOAM_CONFLICT_REPLACED),
                  "Yours is kept wherever the two differ.");
    const bool is_whole = !find_conflict(last_merge, LOAM_CONFLICT_DROPPED);
    loam_merge_destroy(last_merge);
    last_merge = NULL;
    return is_whole;
}

void page_start_autosave(void)
{
    the_tab.autosave.is_on = true;
}

void page_autosave_again(void)
{
    autosave_mark_lost(&the_tab.autosave);
}

void page_autosave_now(void)
{
    autosave_now(&the_tab.autosave);
}
