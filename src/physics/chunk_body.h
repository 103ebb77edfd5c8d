// A chunk body is the static rigid body that stands in Bullet for one collider. These functions are the midphase: they
// find its triangles near a box or a segment. All coordinates are in the collider's own frame.
#pragma once

#include <loam/bullet.h>
#include <loam/hooks.h>

typedef struct triangle_buckets triangle_buckets;

typedef struct chunk_body {
    const loam_collider *collider;
    triangle_buckets *buckets; ///< For LOAM_COLLIDER_TRIANGLES.
    btCollisionObject *object;
} chunk_body;

/// Corners run anticlockwise seen from the air. A grid's triangles are numbered two a cell, row by row.
typedef struct triangle_visitor {
    void (*visit)(void *context, const loam_vec3 corners[3], int32_t index);
    void *context;
} triangle_visitor;

/// A chunk body that has no Bullet object yet, or NULL. It is one allocation, and the collider must outlive it.
chunk_body *lm_chunk_body_create(const loam_allocator *allocator, const loam_collider *collider, loam_error *error);

/// These visit each triangle that may touch a box or a segment, once.
void lm_chunk_body_visit_box(const chunk_body *ground, loam_box box, triangle_visitor visitor);
void lm_chunk_body_visit_segment(const chunk_body *ground, loam_segment line, triangle_visitor visitor);

/// How far a point lies above a grid's surface, even over a hole. NaN where the point is beside the grid.
double lm_grid_clearance(const loam_collider_grid *grid, loam_vec3 point, bool *is_over_hole);
