// The ground at a world x and z, for the queries that build on it.
#pragma once

#include "runtime/asking.h"
#include "runtime/surface.h"

typedef struct found_ground {
    const terrain *land;
    const placement *placed;
    cell_place place; ///< On a heightfield. On voxels it has no ground,
    loam_vec3 local;  ///< and this is the point.
    loam_vec3 face;   ///< On voxels, the local normal of the triangle.
    double height;    ///< In the world.
} found_ground;

/// The highest ground among the terrains asked. `clamp` applies to a single terrain. A failure is logged.
loam_status lm_find_ground(asking *ask, loam_vec2 point, bool clamp, found_ground *found);

/// As loam_ground_at, but it waits for the ground and its caves even in a world whose queries do not, and gives the
/// cause of a failure. `world` must not be NULL.
loam_ground lm_exact_ground(const loam_world *world, loam_terrain handle, loam_vec2 point, loam_error *error);
