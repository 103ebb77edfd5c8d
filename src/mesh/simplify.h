// Mesh simplification for heightfields: a triangulated irregular network (TIN) that uses few of a grid's samples, and
// stays within a given vertical error of the full surface.
#pragma once

#include <loam/hooks.h>

typedef struct grid_point {
    int32_t x, z;
} grid_point;

typedef struct simplify_input {
    loam_extent samples; ///< From 2 to LOAM_MAX_MESH_SIDE each way.
    const float *heights;
    const uint8_t *holes; ///< NULL where there are none.
    double max_error;
} simplify_input;

/// An indexed triangle list. The caller releases both arrays. Some points may be in no triangle.
typedef struct triangulation {
    grid_point *points;
    uint32_t *corners; ///< Three indices into `points` for each triangle.
    size_t point_count, triangle_count;
} triangulation;

bool lm_simplify(const loam_allocator *allocator, const loam_progress *progress, const simplify_input *input,
                 triangulation *result, loam_error *error);
