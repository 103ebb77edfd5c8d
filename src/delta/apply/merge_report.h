#pragma once

#include "world/terrain.h"
#include <loam/delta.h>

typedef struct delta_load delta_load;

typedef struct merge_report {
    ARRAY_OF(loam_conflict) conflicts;
    ARRAY_OF(loam_new_id) new_ids;
} merge_report;

/// `land` may be NULL. `local` is the place on it, or NULL.
bool lm_report_conflict(delta_load *work, const terrain *land, loam_conflict conflict, const char *what,
                        const loam_rect *local, loam_error *error);
bool lm_report_new_id(delta_load *work, loam_new_id renamed, loam_error *error);
void lm_report_free(const loam_allocator *allocator, merge_report *report);
void lm_report_log(const loam_log *log, const merge_report *report);

/// Takes the report's lists, or returns NULL.
loam_merge *lm_report_publish(const loam_allocator *allocator, merge_report *report, loam_error *error);
