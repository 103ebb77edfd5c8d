// The report of a merge: where a delta and a later version of its world conflicted, and which ids had to change.
#pragma once

#include "world/terrain.h"
#include <loam/delta.h>

typedef struct delta_load delta_load;

typedef struct merge_report {
    ARRAY_OF(loam_conflict) conflicts;
    ARRAY_OF(loam_new_id) new_ids;
} merge_report;

/// Adds a conflict about `what`, such as a plane or a property. `land` may be NULL. `local` is the terrain-local area,
/// or NULL.
bool lm_report_conflict(delta_load *work, const terrain *land, loam_conflict conflict, const char *what,
                        const loam_rect *local, loam_error *error);
/// Notes the id that a terrain or biome region has in this world, if it differs from the sender's.
bool lm_report_new_id(delta_load *work, loam_new_id renamed, loam_error *error);
void lm_report_free(const loam_allocator *allocator, merge_report *report);
void lm_report_log(const loam_log *log, const merge_report *report);

/// Moves the report's lists into a new loam_merge. Returns NULL on failure.
loam_merge *lm_report_publish(const loam_allocator *allocator, merge_report *report, loam_error *error);
