#include "delta/apply/merge_report.h"

#include "base/error.h"
#include "base/maths/rect.h"
#include "base/text/text.h"
#include "delta/apply/delta_load.h"

#include <stdio.h>

bool lm_report_conflict(delta_load *work, const terrain *land, loam_conflict conflict, const char *what,
                        const loam_rect *local, loam_error *error)
{
    conflict.terrain.id = land ? land->id : 0;
    snprintf(conflict.what, sizeof conflict.what, "%s", what);
    conflict.bounds = EMPTY_RECT;
    if (land && local) {
        const terrain_change *change = lm_draft_find(&work->edit, land);
        const placement *placed = change && change->after ? change->after : land->placement;
        for (int32_t i = 0; i < 4; i++) {
            const loam_vec3 corner = {i & 1 ? local->max.x : local->min.x, 0, i & 2 ? local->max.z : local->min.z};
            const loam_vec3 point = loam_to_world(&placed->transform, corner);
            conflict.bounds = rect_joined(conflict.bounds, (loam_vec2){point.x, point.z});
        }
    }
    return ARRAY_ADD(&work->edit.world->desc.allocator, &work->report.conflicts, conflict, error);
}

bool lm_report_new_id(delta_load *work, loam_new_id renamed, loam_error *error)
{
    for (size_t i = work->report.new_ids.count; i-- > 0 && !renamed.terrain.id;) {
        const loam_new_id *known = &work->report.new_ids.items[i];
        if (!known->terrain.id && known->sent == renamed.sent && known->given == renamed.given) {
            return true;
        }
    }
    return renamed.sent == renamed.given ||
           ARRAY_ADD(&work->edit.world->desc.allocator, &work->report.new_ids, renamed, error);
}

void lm_report_free(const loam_allocator *allocator, merge_report *report)
{
    lm_release(allocator, report->conflicts.items);
    lm_release(allocator, report->new_ids.items);
    *report = (merge_report){0};
}

static void log_conflict(const loam_log *log, const loam_conflict *conflict)
{
    static const char *const outcomes[] = {
        [LOAM_CONFLICT_ADDED] = "the delta's difference is added to the new ground",
        [LOAM_CONFLICT_REPLACED] = "the delta's version is kept",
        [LOAM_CONFLICT_DROPPED] = "it is no longer there, so the delta's changes to it are lost",
    };
    char place[96] = "";
    if (conflict->samples > 0) {
        const loam_vec2 centre = rect_centre(conflict->bounds);
        snprintf(place, sizeof place, " near x = %s, z = %s", lm_format_rounded(centre.x).text,
                 lm_format_rounded(centre.z).text);
    }
    lm_log(log, conflict->outcome == LOAM_CONFLICT_DROPPED ? LOAM_LOG_WARNING : LOAM_LOG_NOTE,
           "the delta and this version of the world both change %s%s%s: %s",
           strcmp(conflict->what, "terrain") == 0 ? "a " : "", conflict->what, place, outcomes[conflict->outcome]);
}

void lm_report_log(const loam_log *log, const merge_report *report)
{
    enum {
        MOST_LINES = 8
    };
    size_t lines = 0;
    // Dropped changes are logged first, so that the limit on lines does not hide them behind lesser conflicts.
    for (int32_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < report->conflicts.count && lines < MOST_LINES; i++) {
            const loam_conflict *conflict = &report->conflicts.items[i];
            if ((conflict->outcome == LOAM_CONFLICT_DROPPED) == (pass == 0)) {
                log_conflict(log, conflict);
                lines++;
            }
        }
    }
    if (report->conflicts.count > lines) {
        lm_log(log, LOAM_LOG_NOTE, "there are %zu more such conflicts", report->conflicts.count - lines);
    }
    for (size_t i = 0; i < MIN(report->new_ids.count, MOST_LINES); i++) {
        const loam_new_id *renamed = &report->new_ids.items[i];
        lm_log(log, LOAM_LOG_NOTE, "the delta's %s %u has the id %u here, since this world had given out its own",
               renamed->terrain.id ? "biome region" : "terrain", renamed->sent, renamed->given);
    }
}

typedef struct owned_merge {
    loam_merge merge;
    loam_allocator allocator;
} owned_merge;

loam_merge *lm_report_publish(const loam_allocator *allocator, merge_report *report, loam_error *error)
{
    owned_merge *owned = lm_allocate(allocator, 1, sizeof *owned, error);
    if (!owned) {
        return NULL;
    }
    *owned = (owned_merge){{report->conflicts.items, (int64_t)report->conflicts.count, report->new_ids.items,
                            (int64_t)report->new_ids.count},
                           *allocator};
    *report = (merge_report){0};
    return &owned->merge;
}

void loam_merge_destroy(loam_merge *merge)
{
    if (merge) {
        const loam_allocator allocator = ((owned_merge *)merge)->allocator;
        lm_release(&allocator, (void *)merge->conflicts);
        lm_release(&allocator, (void *)merge->new_ids);
        lm_release(&allocator, merge);
    }
}
