// Finding the ground at a world x and z. Heights, normals, layers, water depths and foundations all start from this.
#pragma once

#include "query/kind_queries.h"

/// Finds the highest ground among the query's terrains. With `clamp`, a point outside a bounded terrain moves to its
/// edge; this is ignored for the whole world. A failure is logged.
loam_status lm_find_ground(query_context *query, loam_vec2 point, bool clamp, found_ground *found);

/// Like loam_ground_at, but waits for the ground and its caves even in a world whose queries never wait, and reports
/// the cause of a failure. `world` must not be NULL.
loam_ground lm_exact_ground(const loam_world *world, loam_terrain handle, loam_vec2 point, loam_error *error);

static inline loam_ground no_ground(loam_status status)
{
    return (loam_ground){.status = status, .point = {NAN, NAN, NAN}, .normal = {NAN, NAN, NAN}, .slope = NAN};
}

/// The public result for a world point on a terrain, with its normal turned into world space.
static inline loam_ground describe_ground(const terrain *land, const placement *placed, loam_vec3 point,
                                          loam_vec3 local_normal)
{
    const loam_vec3 normal = placed->is_turned ? direction_to_world(&placed->transform, local_normal) : local_normal;
    return (loam_ground){
        .status = LOAM_EXACT, .terrain = {land->id}, .point = point, .normal = normal, .slope = 1 - normal.y};
}
