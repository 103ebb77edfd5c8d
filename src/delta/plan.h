// A plan is a snapshot of all that a delta will hold: its frames in order, with references to pages in place of their
// bytes. The world's writer makes the plan quickly, and it is then written out with no lock held.
#pragma once

#include "delta/chunk_records.h"

typedef struct planned_frame {
    frame_type type;
    char *text; ///< JSON text, or an asset's name. It is freed with cJSON_free.
    terrain *land;
    chunk_source chunk;
} planned_frame;

/// A plan holds a reference to each terrain and page in its frames.
typedef struct delta_plan {
    loam_world *world;
    /// The revision that an update starts after. 0 for a segment, which holds all changes since the base.
    uint64_t since;
    const loam_rect *area; ///< May be NULL.
    ARRAY_OF(planned_frame) frames;
    uint64_t chunks; ///< How many frames are chunks.
} delta_plan;

void lm_plan_free(delta_plan *plan);

/// Adds a frame of JSON, and deletes `object`. Pass false for `is_whole` if memory ran out while `object` was built,
/// and this reports the error.
bool lm_plan_add_json(delta_plan *plan, frame_type type, cJSON *object, bool is_whole, loam_error *error);

/// Adds an asset's frame, unless the same terrain has just added it.
bool lm_plan_add_asset(delta_plan *plan, const char *name, loam_error *error);

/// Adds a FRAME_GROUND or a chunk record, and retains the terrain and the pages.
bool lm_plan_add_chunk(delta_plan *plan, frame_type type, terrain *land, chunk_source source, loam_error *error);

/// Whether an update can express what has changed since a revision. If not, a whole delta must be sent.
bool lm_can_update(const loam_world *world, uint64_t since);

/// Adds the FRAME_SEGMENT that starts the changes from the base to `version`.
bool lm_plan_segment(delta_plan *plan, uint64_t version, loam_error *error);

/// Writes one frame of a plan. Safe while the world is edited.
bool lm_plan_write(const delta_plan *plan, size_t index, frame_writer *writer, loam_error *error);

static inline bool plan_out_of_memory(loam_error *error)
{
    return FAIL(error, LOAM_ERROR_MEMORY, "out of memory while describing a delta");
}
