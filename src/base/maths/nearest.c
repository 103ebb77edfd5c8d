// The nearest points are where the segment crosses the triangle, or an end of the segment and the face, or the segment
// and an edge. All of these are tried.
#include "base/maths/nearest.h"

#include "base/maths/maths.h"

#include <stdlib.h>

static void consider(nearest_pair *best, loam_vec3 on_segment, loam_vec3 on_triangle)
{
    const loam_vec3 gap = vec3_subtract(on_segment, on_triangle);
    if (vec3_dot(gap, gap) < best->square) {
        *best = (nearest_pair){on_segment, on_triangle, vec3_dot(gap, gap)};
    }
}

static double fraction_nearest(loam_vec3 start, loam_vec3 span, loam_vec3 point)
{
    const double square = vec3_dot(span, span);
    const double fraction = square > 0 ? vec3_dot(vec3_subtract(point, start), span) / square : 0;
    return CLAMP(fraction, 0.0, 1.0);
}

static void consider_edge(nearest_pair *best, loam_segment line, loam_vec3 start, loam_vec3 end)
{
    const loam_vec3 span = vec3_subtract(line.to, line.from);
    const loam_vec3 edge = vec3_subtract(end, start);
    const loam_vec3 across = vec3_cross(span, edge);
    const double square = vec3_dot(across, across);
    const double free = square > 0 ? vec3_dot(vec3_cross(vec3_subtract(start, line.from), edge), across) / square : 0;
    const loam_vec3 guess = vec3_add(line.from, vec3_scale(span, CLAMP(free, 0.0, 1.0)));
    const loam_vec3 on_edge = vec3_add(start, vec3_scale(edge, fraction_nearest(start, edge, guess)));
    consider(best, vec3_add(line.from, vec3_scale(span, fraction_nearest(line.from, span, on_edge))), on_edge);
}

static bool lies_over(const loam_vec3 corners[3], loam_vec3 normal, loam_vec3 point)
{
    for (int32_t i = 0; i < 3; i++) {
        const loam_vec3 edge = vec3_subtract(corners[(i + 1) % 3], corners[i]);
        if (vec3_dot(vec3_cross(edge, vec3_subtract(point, corners[i])), normal) < 0) {
            return false;
        }
    }
    return true;
}

nearest_pair lm_nearest_to_triangle(loam_segment line, const loam_vec3 corners[3])
{
    const loam_vec3 normal =
        vec3_normalise(vec3_cross(vec3_subtract(corners[1], corners[0]), vec3_subtract(corners[2], corners[0])));
    const loam_vec3 ends[2] = {line.from, line.to};
    nearest_pair best = {.square = INFINITY};
    double heights[2];
    for (int32_t i = 0; i < 2; i++) {
        heights[i] = vec3_dot(vec3_subtract(ends[i], corners[0]), normal);
        if (lies_over(corners, normal, ends[i])) {
            consider(&best, ends[i], vec3_subtract(ends[i], vec3_scale(normal, heights[i])));
        }
    }
    if (heights[0] * heights[1] < 0) {
        const loam_vec3 span = vec3_subtract(line.to, line.from);
        const loam_vec3 crossing = vec3_add(line.from, vec3_scale(span, heights[0] / (heights[0] - heights[1])));
        if (lies_over(corners, normal, crossing)) {
            consider(&best, crossing, crossing);
        }
    }
    for (int32_t i = 0; i < 3; i++) {
        consider_edge(&best, line, corners[i], corners[(i + 1) % 3]);
    }
    return best;
}
