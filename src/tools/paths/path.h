// The centre line of a road or a valley, as short straight pieces with even grades.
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
    double depth; ///< Of a point that follows the ground, under it.
} path_plan;

typedef struct path {
    loam_vec3 *points; ///< From the world's allocator. A closed path ends with its first point again.
    int32_t count;
} path;

bool lm_path_check(const path_plan *plan, loam_error *error);

/// The area of the bed and banks, counted as often as the line comes by, and never less than 8 cells wide.
double lm_path_effort(const path_plan *plan, double cell);

/// Holds the whole line with its bed and banks.
loam_rect lm_path_footprint(const path_plan *plan);

/// Pieces are about `piece` long, or shorter. Only the control points have heights; the others have NaN.
bool lm_path_trace(const tool_call *call, const path_plan *plan, double piece, path *line, loam_error *error);

/// As loam_road_trace, for a plan that has been checked.
int32_t lm_path_space_out(const path_plan *plan, double spacing, loam_vec3 *points, int32_t capacity,
                          loam_error *error);

/// Gives a traced line its heights between the points that have one, after making it meet itself where it crosses.
bool lm_path_grade(const loam_allocator *allocator, path *line, rect_tree runs, bool closed, loam_error *error);

typedef struct path_cut {
    path_plan plan;
    bool only_lowers;
    loam_layer layer; ///< To paint the bed with, or LOAM_LAYER_NONE.
} path_cut;

bool lm_path_cut(const tool_call *call, const path_cut *cut, loam_error *error);

/// The bounds of runs of pieces, so that most of a long path can be passed over at a glance.
enum {
    PIECES_PER_RUN = 32
};

/// Each entry's item is the number of its run. The entries are the caller's to free, and NULL on failure.
rect_tree lm_path_runs(const loam_allocator *allocator, const path *line, loam_error *error);

static inline int32_t run_end(const path *line, int32_t run)
{
    return MIN((run + 1) * PIECES_PER_RUN, line->count - 1);
}

static inline double plan_distance(loam_vec3 a, loam_vec3 b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}
