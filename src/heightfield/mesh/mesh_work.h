// A heightfield's mesh in the making.
#pragma once

#include <loam/mesh.h>
#include <loam/terrain.h>

#include "mesh/simplify.h"

typedef struct mesh_vertex {
    float height; ///< NaN at a hole sample.
    float normal[3];
    uint32_t number; ///< In the finished mesh, from 1; 0 where no triangle uses it.
    uint32_t foot;   ///< The vertex of the skirt below it, or 0.
} mesh_vertex;

typedef struct mesh_work {
    const loam_world *world;
    const loam_allocator *allocator;
    loam_terrain terrain;
    loam_terrain_info info;
    loam_mesh_desc desc;
    triangulation shape;
    mesh_vertex *vertices; ///< One for each of the shape's points.
    bool is_water;
    float (*waters)[3]; ///< Likewise, as loam_mesh has them.
} mesh_work;

/// Gives the points of a grid, so many along x and z, their vertices on the water's surface.
bool lm_water_vertices(mesh_work *work, loam_extent count, loam_error *error);
