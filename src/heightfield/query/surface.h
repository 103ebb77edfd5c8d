// The surface of a heightfield: which cell holds a point, and the height and normal there. Queries, rays and meshes all
// use these triangles. All positions are terrain-local.
#pragma once

#include <loam/query.h>

#include "heightfield/height_chunk.h"
#include "query/kind_queries.h"
#include "world/terrain.h"

#include <assert.h>

/// The index, in its chunk's planes, of the first sample of cell (x, z).
static inline int32_t index_in_chunk(int64_t x, int64_t z)
{
    return (int32_t)(z & (CHUNK_CELLS - 1)) * CHUNK_SIDE + (int32_t)(x & (CHUNK_CELLS - 1));
}

static inline loam_chunk_key chunk_of_cell(const cell_place *place)
{
    return (loam_chunk_key){(int32_t)(place->x >> CHUNK_SHIFT), 0, (int32_t)(place->z >> CHUNK_SHIFT), place->level};
}

/// A coarse level as a grid of its own. A torus keeps its period, so there the cells are stretched to fit.
static inline grid level_grid(const grid *shape, int32_t level)
{
    grid coarse = *shape;
    if (level > 0 && shape->domain != LOAM_DOMAIN_ENDLESS) {
        coarse.cells =
            (loam_extent){(int32_t)last_sample(shape->cells.x, level), (int32_t)last_sample(shape->cells.z, level)};
    }
    if (level > 0) {
        const bool wraps = shape->domain == LOAM_DOMAIN_TORUS;
        coarse.cell.x *= wraps ? (double)shape->cells.x / coarse.cells.x : (double)(1 << level);
        coarse.cell.z *= wraps ? (double)shape->cells.z / coarse.cells.z : (double)(1 << level);
    }
    return coarse;
}

/// One of a cell's two triangles as a plane: its height at a corner, and its rise across the cell along x and z.
typedef struct triangle {
    double height, rise_x, rise_z;
    double corner; ///< 0 for the triangle at (0, 0), and 1 for that at (1, 1).
} triangle;

/// The triangle that holds (u, v). `cell` points at the height of the cell's first sample, in rows of `pitch`. The
/// diagonal runs from (1, 0) to (0, 1).
static inline triangle triangle_in_rows(const float *cell, int32_t pitch, double u, double v)
{
    // This indexes instead of branching, because a branch would be mispredicted for half of all random points.
    const int32_t far = u + v > 1;
    const double height = cell[far * (pitch + 1)];
    const double sign = 1 - 2 * far;
    return (triangle){height, sign * (cell[1 + far * (pitch - 1)] - height),
                      sign * (cell[pitch - far * (pitch - 1)] - height), far};
}

static inline triangle triangle_at(const float *cell, double u, double v)
{
    return triangle_in_rows(cell, CHUNK_SIDE, u, v);
}

static inline double height_on(triangle face, double u, double v)
{
    return face.height + face.rise_x * (u - face.corner) + face.rise_z * (v - face.corner);
}

static inline double height_in_cell(const float *cell, double u, double v)
{
    return height_on(triangle_at(cell, u, v), u, v);
}

static inline const float *cell_heights(const cell_place *place)
{
    assert(place->ground);
    return place->ground->heights + index_in_chunk(place->x, place->z);
}

static inline loam_vec3 normal_of_slopes(double along_x, double along_z)
{
    return vec3_normalise((loam_vec3){0.0 - along_x, 1, 0.0 - along_z});
}

/// The unit normal of the triangle at a place.
static inline loam_vec3 face_normal(const grid *shape, const cell_place *place)
{
    const triangle face = triangle_at(cell_heights(place), place->u, place->v);
    const loam_vec2 cell = place->level > 0 ? level_grid(shape, place->level).cell : shape->cell;
    return vec3_normalise((loam_vec3){0.0 - face.rise_x * cell.z, cell.x * cell.z, 0.0 - face.rise_z * cell.x});
}

/// A point that rounding has put up to this many cells outside bounded land still counts as on its edge.
#define EDGE_SLACK 1e-7

/// Finds the cell along one axis. False outside the terrain, unless clamping.
static inline bool locate_on_axis(loam_domain domain, int32_t cells, double position, bool clamp, int64_t *cell,
                                  double *fraction)
{
    if (domain == LOAM_DOMAIN_BOUNDED) {
        if (!clamp && (position < -EDGE_SLACK || position > cells + EDGE_SLACK)) {
            return false;
        }
        position = CLAMP(position, 0.0, (double)cells);
        *cell = MIN((int64_t)position, cells - 1);
        *fraction = position - (double)*cell;
        return true;
    }
    if (domain == LOAM_DOMAIN_TORUS && (position < 0 || position >= cells)) {
        position = fmod(position, cells);
    }
    if (!(fabs(position) < (double)(ENDLESS_REACH - CHUNK_CELLS))) {
        return false;
    }
    *cell = floor_to_int(position);
    *fraction = position - (double)*cell;
    *cell += domain == LOAM_DOMAIN_TORUS && *cell < 0 ? cells : 0;
    return true;
}

/// Finds the cell at a finite local x and z. It does not set `place->ground`: lm_surface_resolve does.
static inline bool locate_cell(const grid *shape, double x, double z, bool clamp, cell_place *place)
{
    place->level = 0;
    const double across = (x - shape->corner.x) / shape->cell.x;
    const double down = (z - shape->corner.z) / shape->cell.z;
    return locate_on_axis(shape->domain, shape->cells.x, across, clamp, &place->x, &place->u) &&
           locate_on_axis(shape->domain, shape->cells.z, down, clamp, &place->z, &place->v);
}

/// Finds the chunk of a located cell. A point on the rim of a hole moves to the neighbouring cell that has ground. A
/// reader that never waits may get a point on a coarser level, where holes are not seen.
loam_status lm_surface_resolve(reader *scope, const terrain *land, cell_place *place, loam_error *error);

/// Moves a place to the finest coarser level that is in memory there. Fails with LOAM_ERROR_PENDING where none is.
bool lm_surface_resolve_coarsely(const terrain *land, cell_place *place, loam_error *error);

/// The same place on the next coarser level.
cell_place lm_place_above(const terrain *land, cell_place place);

/// The smooth normal at a point, blended from the normals of its cell's samples. Where a reader that never waits lacks
/// those samples, it gives the triangle's own normal and LOAM_COARSE.
loam_status lm_surface_normal(const reader *scope, const terrain *land, const cell_place *place, loam_vec3 *normal,
                              loam_error *error);

/// The height and normal of one sample.
loam_status lm_surface_sample(const terrain *land, int64_t x, int64_t z, double *height, loam_vec3 *normal,
                              loam_error *error);

/// The heightfield's kind_queries.visit_triangles.
bool lm_visit_height_triangles(query_context *query, const terrain *land, triangle_search *search);
