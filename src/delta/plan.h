// A plan is a snapshot of all that a delta will hold. The writer makes it quickly, and it is then written out with no
// lock held.
#pragma once

#include "delta/chunk_records.h"

typedef struct planned_frame {
    frame_type type;
    char *text; ///< JSON from cJSON, or an asset's name.
    terrain *land;
    chunk_source chunk;
} planned_frame;

/// It holds a reference to each terrain and page.
typedef struct delta_plan {
    loam_world *world;
    uint64_t since;        ///< 0 for a segment, which is measured from the base.
    const loam_rect *area; ///< May be NULL.
    ARRAY_OF(planned_frame) frames;
    uint64_t chunks;
} delta_plan;

void lm_plan_free(delta_plan *plan);

/// Adds a frame of JSON, which it deletes. `is_whole` is false where memory ran out while that was made.
bool lm_plan_add_json(delta_plan *plan, frame_type type, cJSON *object, bool is_whole, loam_error *error);

bool lm_plan_add_asset(delta_plan *plan, const char *name, loam_error *error);

bool lm_plan_add_chunk(delta_plan *plan, frame_type type, terrain *land, chunk_source source, loam_error *error);

/// Whether an update could hold what has changed since a revision.
bool lm_can_update(const loam_world *world, uint64_t since);

/// Adds the head of a segment that leads from the base to `version`.
bool lm_plan_segment(delta_plan *plan, uint64_t version, loam_error *error);

/// Writes one frame of a plan. Safe while the world is edited.
bool lm_plan_write(const delta_plan *plan, size_t index, frame_writer *writer, loam_error *error);

static inline bool plan_out_of_memory(loam_error *error)
{
    return FAIL(error, LOAM_ERROR_MEMORY, "out of memory while describing a delta");
}
