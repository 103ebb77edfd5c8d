// An incremental Delaunay triangulation of grid points in a rectangle, in exact integer arithmetic.
//
// Distances are measured a little shorter along the cells' own diagonal. The full grid's triangles are then the only
// Delaunay ones, so any edge of the full grid is present once both its ends are.
#pragma once

#include "mesh/simplify.h"

enum {
    NO_EDGE = -1,
    NO_CORNER = -1, ///< The value of all three corners of a face that has been removed.
    MOST_PATCH_FACES = 12
};

/// A triangle with its half-edges. Half-edge 3 t + i runs from corner i of face t to the next corner.
typedef struct face {
    int32_t corners[3];
    int32_t twins[3]; ///< The opposite half-edge of each side, or NO_EDGE on the border.
    float error;      ///< This and `worst` are for the simplifier's use.
    int32_t worst;
} face;

typedef struct delaunay {
    const loam_allocator *allocator;
    grid_point *points;
    face *faces;
    size_t point_count, point_capacity;
    size_t face_count, face_capacity;
    int32_t *changed; ///< The faces that the last call made or altered.
    size_t changed_count, changed_capacity;
} delaunay;

/// Twice the area of a triangle; positive where it runs anticlockwise seen from above.
static inline int32_t signed_area(grid_point a, grid_point b, grid_point c)
{
    return (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
}

/// Starts with two faces over the rectangle from (0, 0) to `last`. The mesh must be freed even where this fails.
bool lm_delaunay_start(delaunay *mesh, const loam_allocator *allocator, grid_point last, loam_error *error);
void lm_delaunay_free(delaunay *mesh);

/// Adds a point that is not yet a corner, walking to it from the face `near`.
bool lm_delaunay_insert(delaunay *mesh, grid_point point, int32_t near, loam_error *error);

/// The plan for removing a vertex: the `count` faces round it, and the `count - 2` that would replace them.
typedef struct delaunay_patch {
    int32_t count;
    int32_t edges[MOST_PATCH_FACES]; ///< The half-edge that leaves the vertex in each face.
    int32_t corners[MOST_PATCH_FACES][3];
    int32_t places[MOST_PATCH_FACES][3]; ///< The same corners, as indices into `edges`.
} delaunay_patch;

/// Plans to remove the vertex at which a half-edge starts, by ear clipping. False where the vertex is on the border, or
/// in more than MOST_PATCH_FACES faces.
bool lm_delaunay_plan_removal(const delaunay *mesh, int32_t edge, delaunay_patch *patch);
void lm_delaunay_remove(delaunay *mesh, const delaunay_patch *patch);
