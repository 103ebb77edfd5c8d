// The centre line of a road or a valley. A spline through the control points is traced into a polyline of short
// segments (path_trace.c), given even grades (path_grade.c), and cut into the ground (path_cut.c).
#pragma once

#include "base/maths/rect_tree.h"
#include "tools/tool.h"

enum {
    MOST_CONTROL_POINTS = 100000
};

typedef struct path_plan {
    loam_points points;
    bool curved, closed;
    double width, banks;
    double depth; ///< How far under the ground a control point with no height is put.
} path_plan;

typedef struct path {
    loam_vec3 *points; ///< From the world's allocator. A closed path ends with its first point again.
    int32_t count;
} path;

bool lm_path_check(const path_plan *plan, loam_error *error);

/// The area of the bed and banks, for a tool's `effort`. Ground counts each time that the line passes over it, and the
/// strip counts as at least 8 cells wide.
double lm_path_effort(const path_plan *plan, double cell);

/// A rectangle that holds the whole line with its bed and banks.
loam_rect lm_path_footprint(const path_plan *plan);

/// Turns a plan into a polyline whose segments are about `segment_length` long, or shorter. Only the control points get
/// heights; the other points have NaN.
bool lm_path_trace(const tool_call *call, const path_plan *plan, double segment_length, path *line, loam_error *error);

/// Evenly spaced points along the line, as loam_road_trace gives them, for a plan that has been checked.
int32_t lm_path_resample(const path_plan *plan, double spacing, loam_vec3 *points, int32_t capacity, loam_error *error);

/// Interpolates the heights that a traced line lacks. Where the line crosses itself, both passes get the same height.
bool lm_path_grade(const loam_allocator *allocator, path *line, rect_tree runs, bool closed, loam_error *error);

typedef struct path_cut {
    path_plan plan;
    bool only_lowers;
    loam_layer layer; ///< The layer to paint the bed with, or LOAM_LAYER_NONE.
} path_cut;

/// Traces and grades the line, and cuts it into the call's terrain.
bool lm_path_cut(const tool_call *call, const path_cut *cut, loam_error *error);

/// Segments are grouped into runs, whose bounds let a search skip most of a long path.
enum {
    SEGMENTS_PER_RUN = 32
};

/// Builds a tree of the runs' bounds, in which each entry's item is the number of its run. The caller frees the
/// entries, which are NULL on failure.
rect_tree lm_path_runs(const loam_allocator *allocator, const path *line, loam_error *error);

/// One past the last segment of a run.
static inline int32_t run_end(const path *line, int32_t run)
{
    return MIN((run + 1) * SEGMENTS_PER_RUN, line->count - 1);
}

static inline double horizontal_distance(loam_vec3 a, loam_vec3 b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}
