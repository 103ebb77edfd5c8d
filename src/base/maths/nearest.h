// The nearest points of a segment and a triangle.
#pragma once

#include <loam/query.h>

typedef struct nearest_pair {
    loam_vec3 on_segment, on_triangle;
    double square; ///< The squared distance between the two.
} nearest_pair;

/// The triangle must have an area. The segment may be a point.
nearest_pair lm_nearest_to_triangle(loam_segment line, const loam_vec3 corners[3]);
