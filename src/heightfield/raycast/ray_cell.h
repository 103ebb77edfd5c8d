// The exact test of a ray against one cell's two triangles, in doubles. The ray's height over the ground, its
// clearance, is linear on each triangle, and a hit is where it changes sign. The sign is carried from one cell to the
// next, which makes the test watertight: no ray can slip between two cells.
#pragma once

#include "heightfield/raycast/ray_path.h"

/// Two cells count as adjacent where the ray leaves one within this many metres of entering the other.
#define ADJACENT_CELL_GAP 1e-7

/// A quantity that changes linearly along the ray.
typedef struct linear {
    double start, rate;
} linear;

/// The ray's clearance over a cell. It is the height over the first triangle's plane, less `twist` times how far the
/// ray is past the diagonal, which accounts for the second triangle.
typedef struct cell_clearance {
    linear over_first, past_diagonal;
    double twist;
} cell_clearance;

/// A ray's passage over one cell. The test is split into begin_pass, meets_ground and time_to_ground, because the
/// processor overlaps short steps of many rays better than long ones.
typedef struct cell_pass {
    duo cell;
    duo shares; ///< Where the ray enters, from 0 to 1 across the cell.
    cell_clearance over;
    double enter, exit;
    double times[3], gaps[3]; ///< Times since entering, and clearances: on entry, on the diagonal and on exit.
} cell_pass;

static inline duo clearances_at(const cell_clearance *over, duo times)
{
    const duo past = over->past_diagonal.start + over->past_diagonal.rate * times;
    return over->over_first.start + over->over_first.rate * times - over->twist * (0.5 * (past + duo_abs(past)));
}

// Times are measured from where the ray enters, at `shares` across the cell, which keeps all the numbers small.
static inline cell_clearance clearance_over(const ray_path *path, const float *heights, double enter, duo shares)
{
    const double corner = heights[0], rise_x = heights[1] - corner, rise_z = heights[CHUNK_SIDE] - corner;
    const duo along_x = {shares[0], path->step[0]}, along_z = {shares[1], path->step[1]};
    const duo over = (duo){path->y + path->climb * enter - corner, path->climb} - rise_x * along_x - rise_z * along_z;
    const duo past = along_x + along_z - (duo){1, 0};
    return (cell_clearance){{over[0], over[1]}, {past[0], past[1]}, heights[CHUNK_SIDE + 1] - corner - rise_x - rise_z};
}

/// Starts the test of `pass->cell`, which has that index in its chunk. Where the ray does not pass over the cell, or
/// the cell has no ground, `exit` ends up before `enter`.
VECTOR_FUNCTION void begin_pass(const ray_ground *ground, const ray_path *path, const height_chunk *part, int32_t index,
                                cell_pass *pass)
{
    const duo cell = pass->cell, first = times_at(path, cell), second = times_at(path, cell + 1);
    const duo enters = duo_max(duo_min(first, second), duo_all(0));
    const duo exits = duo_min(duo_max(first, second) + path->infinite_if_still, duo_all(path->end));
    const double enter = MAX(enters[0], enters[1]);
    pass->enter = enter;
    pass->exit = MIN(exits[0], exits[1]);
    pass->shares = path->origin - cell + path->step * enter;
    pass->over = clearance_over(path, part->heights + index, enter, pass->shares);

    const duo off_axis = duo_min(duo_abs(cell - path->cell), path->infinite_if_still);
    const bool is_off = duo_any((duo_mask)(off_axis > 0) | (duo_mask)(cell >= ground->end));
    if (__builtin_expect(is_off || (cell_is_hole(part, index) && ground->level == 0), 0)) {
        pass->exit = -1;
    }
}

VECTOR_FUNCTION bool meets_ground(ray_path *path, cell_pass *pass)
{
    if (__builtin_expect(!(pass->enter <= pass->exit), 0)) {
        return false;
    }
    // Where the ray does not cross the diagonal, the middle time is clamped to an end. So is the NaN of a ray that runs
    // along the diagonal.
    const cell_clearance *over = &pass->over;
    const duo crossing = duo_all(-over->past_diagonal.start / over->past_diagonal.rate);
    const duo ends = {0, pass->exit - pass->enter}, middle = duo_max(duo_min(crossing, duo_all(ends[1])), duo_all(0));
    duo end_gaps = clearances_at(over, ends);
    const duo middle_gap = clearances_at(over, middle);
    // The previous cell's clearance replaces this one's only where their signs differ, so that the answer does not
    // depend on which other cells were tested.
    if (__builtin_expect(path->known_clearance * end_gaps[0] < 0, 0) &&
        fabs(path->known_t - pass->enter) < ADJACENT_CELL_GAP) {
        end_gaps[0] = path->known_clearance;
    }
    path->known_t = pass->exit;
    path->known_clearance = end_gaps[1];
    pass->times[0] = 0;
    pass->times[1] = middle[0];
    pass->times[2] = ends[1];
    pass->gaps[0] = end_gaps[0];
    pass->gaps[1] = middle_gap[0];
    pass->gaps[2] = end_gaps[1];
    return duo_any(~(duo_mask)(end_gaps * middle_gap > 0));
}

/// How long after entering the cell the ray meets its ground.
static inline double time_to_ground(const cell_pass *pass)
{
    const int32_t half = pass->gaps[0] * pass->gaps[1] > 0;
    const double *gaps = pass->gaps + half, *times = pass->times + half;
    const double share = gaps[0] == 0 ? 0 : gaps[0] / (gaps[0] - gaps[1]);
    return times[0] + (times[1] - times[0]) * share;
}
