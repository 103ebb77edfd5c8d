// The full-detail marching cubes triangles of voxel terrain, made cell by cell for queries. Coordinates are
// terrain-local.
#pragma once

#include "query/kind_queries.h"
#include "voxel/surface/voxel_block.h"

typedef struct cell_triangles {
    int32_t count;
    float densities[8];      ///< Of the corners, numbered as in lm_cube_cases.
    loam_vec3 corners[5][3]; ///< In cells, from the cell's first sample.
} cell_triangles;

/// Exactly the triangles that the chunk's mesh has in a cell. `cell` counts from the chunk's first cell.
void lm_cell_triangles(const voxel_lattice *lattice, loam_chunk_key key, const voxel_chunk *rock, const int32_t cell[3],
                       cell_triangles *found);

/// The same for a cell whose `densities` are already set. It knows nothing of the roofs of caves.
void lm_triangulate_cell(cell_triangles *cell);

/// The distance along a ray to a triangle, from either side; or NaN. Its edges belong to it.
double lm_ray_to_triangle(loam_vec3 origin, loam_vec3 direction, const loam_vec3 corners[3]);

/// Visits the triangles of every cell that a box touches. It calls query_renew as it goes.
bool lm_visit_voxel_triangles(query_context *query, const terrain *land, loam_box box, triangle_visitor *visit,
                              void *context);

/// The range of heights of a chunk's surface, and the chunk itself. That is NULL above level 0, and where there is no
/// surface among the wanted heights.
typedef struct probed_chunk {
    height_range range;
    const voxel_chunk *rock;
} probed_chunk;

/// Finds a chunk's range, and loads a level 0 chunk whose surface may reach into the heights `within`. A reader that
/// never waits still makes fill, which is quick, but fails with LOAM_ERROR_PENDING for what would be read from a file.
bool lm_probe_chunk(reader *scope, const terrain *land, loam_chunk_key key, height_range within, probed_chunk *found,
                    loam_error *error);

/// Where a level 0 chunk's samples can be had without waiting.
typedef enum voxel_source {
    VOXELS_RESIDENT,
    VOXELS_FILL,   ///< The chunk is not in memory and was never written, so the fill can be sampled directly.
    VOXELS_PENDING ///< A file must be read first. The chunk has been requested.
} voxel_source;

voxel_source lm_voxel_source(const terrain *land, loam_chunk_key key);

/// Whether lm_shade_point can answer at a local point without waiting. If not, what it lacks is requested.
bool lm_point_is_ready(const terrain *land, loam_vec3 local);

/// These are voxel terrain's cast_ray, density and dug_density in kind_queries.
loam_status lm_walk_voxels(query_context *query, const terrain *land, const local_ray *ray, local_hit *hit);
loam_density_sample lm_volume_density(query_context *query, const terrain *land, loam_vec3 local);
loam_density_sample lm_voxel_density(query_context *query, const terrain *land, loam_vec3 local, bool *is_shown);
