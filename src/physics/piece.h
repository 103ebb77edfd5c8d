// A piece is a collider as it stands in the engine. These find its triangles, all in its own frame.
#pragma once

#include <loam/bullet.h>
#include <loam/hooks.h>

typedef struct triangle_buckets triangle_buckets;

typedef struct piece {
    const loam_collider *collider;
    triangle_buckets *buckets; ///< For LOAM_COLLIDER_TRIANGLES.
    btCollisionObject *object;
} piece;

/// Corners run anticlockwise seen from the air. A grid's triangles are numbered two a cell, row by row.
typedef struct triangle_visitor {
    void (*visit)(void *context, const loam_vec3 corners[3], int32_t index);
    void *context;
} triangle_visitor;

/// A piece with no object yet, or NULL. It is one allocation.
piece *lm_piece_create(const loam_allocator *allocator, const loam_collider *collider, loam_error *error);

/// These visit each triangle that may touch a box or a segment, once.
void lm_piece_visit_box(const piece *ground, loam_box box, triangle_visitor visitor);
void lm_piece_visit_segment(const piece *ground, loam_segment line, triangle_visitor visitor);

/// How far a point lies above a grid's samples, holes or not. NaN beside the grid.
double lm_grid_clearance(const loam_collider_grid *grid, loam_vec3 point, bool *is_over_hole);
