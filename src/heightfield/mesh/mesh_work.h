// The state of a heightfield mesh while it is being built, shared by the meshes of ground and of water.
#pragma once

#include <loam/mesh.h>
#include <loam/terrain.h>

#include "mesh/simplify.h"

typedef struct mesh_vertex {
    float height; ///< NaN at a hole sample.
    float normal[3];
    uint32_t number;       ///< The vertex's index in the finished mesh plus 1, or 0 where no triangle uses it.
    uint32_t skirt_vertex; ///< The index of the skirt's vertex below this one, or 0.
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
    float (*waters)[3]; ///< For water, the depth and current of each point, as in loam_mesh.
} mesh_work;

/// Allocates and fills `vertices` and `waters` for a regular grid of `count` points on the water's surface.
bool lm_water_vertices(mesh_work *work, loam_extent count, loam_error *error);
