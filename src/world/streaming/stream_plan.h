// Planning which chunks the viewers need in memory. Each kind of terrain lists its own chunks, through kind_streaming.
#pragma once

#include "base/maths/maths.h"
#include "world/terrain.h"

typedef struct stream_planner {
    loam_world *world;
    stream_plan *plan;
    uint64_t budget; ///< The bytes that the planned chunks may take.
    /// The greatest radius, in chunks, that is worth listing. A wider ring would exceed the budget by itself.
    double widest_ring;
} stream_planner;

typedef struct kind_streaming {
    /// Lists the chunks that a terrain needs, given all viewers at once. It is called for every terrain.
    bool (*plan_terrain)(const stream_planner *work, const terrain *land, const loam_stream_viewer *viewers,
                         size_t count, loam_error *error);
    /// Lists what one viewer needs. It is called only where the viewer's horizon reaches the terrain, and may be NULL.
    bool (*plan_viewer)(const stream_planner *work, const terrain *land, const loam_stream_viewer *viewer,
                        loam_error *error);
} kind_streaming;

/// Lists the missing chunks that the viewers need, and pins the needed ones that are resident against eviction.
bool lm_stream_plan(loam_world *world, const loam_stream_viewer *viewers, size_t count, stream_plan *plan,
                    loam_error *error);

/// Adds a chunk to the plan. A lower urgency is loaded sooner.
bool lm_stream_want(const stream_planner *work, const terrain *land, loam_chunk_key key, double urgency,
                    loam_error *error);

/// How far from a viewer a level of detail (LOD) is needed: twice as far as the next finer level, up to the horizon.
static inline double ring_metres(const loam_stream_viewer *viewer, int32_t level)
{
    return MIN(ldexp(viewer->radius, level), MAX(viewer->horizon, viewer->radius));
}
