// Heights along a polyline: even grades between the points whose heights are fixed. Where the line crosses itself, both
// passes are fixed at their mean height.
#include "tools/paths/path.h"
#include "tools/target.h"

#include <assert.h>

// Replaces each NaN height by interpolating over the distance along the line.
static void grade_evenly(loam_vec3 *points, int32_t count)
{
    for (int32_t start = 0, end = 1; end < count; start = end++) {
        double length = horizontal_distance(points[start], points[end]);
        for (; isnan(points[end].y) && end + 1 < count; end++) {
            length += horizontal_distance(points[end], points[end + 1]);
        }
        double gone = 0;
        for (int32_t i = start + 1; i < end; i++) {
            gone += horizontal_distance(points[i - 1], points[i]);
            points[i].y = points[start].y + (points[end].y - points[start].y) * gone / length;
        }
    }
}

static double side_of(loam_vec3 from, loam_vec3 to, loam_vec3 point)
{
    return (to.x - from.x) * (point.z - from.z) - (to.z - from.z) * (point.x - from.x);
}

// Whether two segments cross. If so, it gives how far along each they do, from 0 to 1.
static bool segments_cross(const loam_vec3 *a, const loam_vec3 *b, double *along_a, double *along_b)
{
    const double a_start = side_of(b[0], b[1], a[0]);
    const double a_end = side_of(b[0], b[1], a[1]);
    const double b_start = side_of(a[0], a[1], b[0]);
    const double b_end = side_of(a[0], a[1], b[1]);
    // Segments that are nearly parallel do not count: along a straight, rounding alone would make them cross.
    if (fabs(a_start - a_end) <= 1e-3 * horizontal_distance(a[0], a[1]) * horizontal_distance(b[0], b[1])) {
        return false;
    }
    *along_a = a_start / (a_start - a_end);
    *along_b = b_start / (b_start - b_end);
    return fabs(*along_a - 0.5) <= 0.5 + 1e-9 && fabs(*along_b - 0.5) <= 0.5 + 1e-9;
}

typedef struct crossing_search {
    path *line;              ///< Heights that are not fixed are NaN.
    const loam_vec3 *graded; ///< The line as it would be with no crossings.
    bool closed;
} crossing_search;

static void fix_crossings(const crossing_search *work, int32_t first_run, int32_t second_run)
{
    const path *line = work->line;
    const int32_t last_segment = line->count - 2;
    for (int32_t i = first_run * SEGMENTS_PER_RUN; i < run_end(line, first_run); i++) {
        for (int32_t j = MAX(second_run * SEGMENTS_PER_RUN, i + 2); j < run_end(line, second_run); j++) {
            const loam_vec3 *a = work->graded + i;
            const loam_vec3 *b = work->graded + j;
            double s = 0;
            double t = 0;
            if ((work->closed && i == 0 && j == last_segment) || !segments_cross(a, b, &s, &t)) {
                continue;
            }
            const double height = (a[0].y + (a[1].y - a[0].y) * s + b[0].y + (b[1].y - b[0].y) * t) / 2;
            line->points[i].y = line->points[i + 1].y = line->points[j].y = line->points[j + 1].y = height;
        }
    }
}

static void find_crossings(const crossing_search *work, rect_tree runs)
{
    for (size_t run = 0; run < runs.count; run++) {
        size_t place = run;
        for (const rect_entry *other; (other = rect_tree_next(runs, &place, rect_meets, &runs.entries[run].bounds));) {
            fix_crossings(work, (int32_t)run, (int32_t)other->item);
        }
    }
}

bool lm_path_grade(const loam_allocator *allocator, path *line, rect_tree runs, bool closed, loam_error *error)
{
    assert(line->count >= 2 && !isnan(line->points[0].y) && !isnan(line->points[line->count - 1].y));
    loam_vec3 *graded = lm_allocate(allocator, (size_t)line->count, sizeof *graded, error);
    if (!graded) {
        return false;
    }
    memcpy(graded, line->points, (size_t)line->count * sizeof *graded);
    grade_evenly(graded, line->count);
    find_crossings(&(crossing_search){line, graded, closed}, runs);
    grade_evenly(line->points, line->count);
    lm_release(allocator, graded);
    return true;
}
