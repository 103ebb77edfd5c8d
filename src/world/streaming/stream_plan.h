// Planning what the viewers need. Each kind of terrain lists its own chunks, through kind_streaming.
#pragma once

#include "base/maths/maths.h"
#include "world/terrain.h"

typedef struct stream_planner {
    loam_world *world;
    stream_plan *plan;
    uint64_t budget;    ///< Bytes that the viewers may hold.
    double widest_ring; ///< In chunks. One any wider would pass that by itself.
} stream_planner;

typedef struct kind_streaming {
    /// Lists what a terrain needs with all viewers in mind. It is called for every terrain.
    bool (*plan_terrain)(const stream_planner *work, const terrain *land, const loam_stream_viewer *viewers,
                         size_t count, loam_error *error);
    /// Lists what one viewer needs. It is called only where the viewer's horizon reaches the terrain, and may be NULL.
    bool (*plan_viewer)(const stream_planner *work, const terrain *land, const loam_stream_viewer *viewer,
                        loam_error *error);
} kind_streaming;

/// Lists what the viewers need, and marks what is already resident as to be kept.
bool lm_stream_plan(loam_world *world, const loam_stream_viewer *viewers, size_t count, stream_plan *plan,
                    loam_error *error);

/// Adds a chunk to the plan. A lower urgency is loaded sooner.
bool lm_stream_want(const stream_planner *work, const terrain *land, loam_chunk_key key, double urgency,
                    loam_error *error);

/// How far a viewer needs a level of detail: twice as far as the level below, up to the horizon.
static inline double ring_metres(const loam_stream_viewer *viewer, int32_t level)
{
    return MIN(ldexp(viewer->radius, level), MAX(viewer->horizon, viewer->radius));
}
