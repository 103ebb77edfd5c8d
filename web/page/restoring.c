// Bringing back the work of an earlier visit, onto a world that may have been republished since.
#include "page.h"

#include <stdlib.h>

static bool run_merge(void *context, loam_error *error)
{
    size_t size = 0;
    void *bytes = merge_read_file(KEPT_DELTA, &size, error);
    the_tab.merge = bytes ? loam_delta_merge(((editor *)context)->world, bytes, size, error) : NULL;
    free(bytes);
    return the_tab.merge != NULL;
}

void page_merge_kept_delta(void)
{
    static const task restoring = {.title = "Restoring your changes", .run = run_merge};
    if (editor_take_turn(the_tab.ed)) {
        editor_start(the_tab.ed, &restoring);
    }
}

const char *page_get_failure(void)
{
    const job *last = &the_tab.ed->job;
    return last->succeeded ? "" : last->is_cancelled ? "it was cancelled" : last->error.message;
}

// The first conflict with an outcome, or NULL.
static const loam_conflict *find_conflict(const loam_merge *merge, loam_conflict_outcome outcome)
{
    for (int64_t i = 0; merge && i < merge->conflict_count; i++) {
        if (merge->conflicts[i].outcome == outcome) {
            return &merge->conflicts[i];
        }
    }
    return NULL;
}

static void tell_conflict(editor *ed, const loam_conflict *conflict, const char *outcome)
{
    if (!conflict) {
        return;
    }
    const loam_rect bounds = conflict->bounds;
    const line place =
        line_of(" near %.0f, %.0f", (bounds.min.x + bounds.max.x) / 2, (bounds.min.z + bounds.max.z) / 2);
    editor_say(ed, LOAM_LOG_WARNING,
               line_of("This world has been republished, and both you and the new version changed %s%s. %s",
                       conflict->what, conflict->samples > 0 ? place.text : "", outcome)
                   .text);
}

bool page_mark_restored(const char *name, bool is_unsaved)
{
    editor *ed = the_tab.ed;
    keeping_mark(&the_tab);
    ed->path = line_of(OUT_FOLDER "%s", name);
    ed->saved_revision = is_unsaved ? UINT64_MAX : the_tab.keeping.kept.revision;
    editor_say(ed, LOAM_LOG_NOTE, "This is your earlier work. File, Start again discards it.");
    tell_conflict(ed, find_conflict(the_tab.merge, LOAM_CONFLICT_ADDED), "Your changes are added to its ground.");
    tell_conflict(ed, find_conflict(the_tab.merge, LOAM_CONFLICT_REPLACED), "Yours is kept wherever the two differ.");
    const bool is_whole = !find_conflict(the_tab.merge, LOAM_CONFLICT_DROPPED);
    loam_merge_destroy(the_tab.merge);
    the_tab.merge = NULL;
    return is_whole;
}
