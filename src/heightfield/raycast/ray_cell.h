// The exact test of a ray against one cell. Its height over the ground is linear on each triangle, and a hit is where
// that changes sign. The sign is carried from one cell to the next, so that no ray can slip between two of them.
#pragma once

#include "heightfield/raycast/ray_path.h"

/// Metres along the ray within which two cells count as touching.
#define TOUCHING 1e-7

/// Something that changes evenly along the ray.
typedef struct trend {
    double start, rate;
} trend;

/// The ray's height over a cell: over the plane of the first triangle, less what the second adds past the diagonal.
typedef struct cell_clearance {
    trend over_first, past_diagonal;
    double twist;
} cell_clearance;

/// A ray's way over one cell. The test takes three steps, since the processor overlaps short steps of many rays better
/// than it does long ones.
typedef struct cell_pass {
    duo cell;
    duo shares; ///< Where the ray enters, from 0 to 1 across the cell.
    cell_clearance over;
    double enter, exit;
    double times[3], gaps[3]; ///< From entering: at the start, on the diagonal and at the end.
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

/// For `pass->cell`, which has that index in its chunk. It is left before it is entered where the ray does not pass
/// over it, or it has no ground.
VECTOR_FUNCTION void begin_pass(const ray_ground *ground, const ray_path *path, const height_chunk *part, int32_t index,
                                cell_pass *pass)
{
    const duo cell = pass->cell, first = times_at(path, cell), second = times_at(path, cell + 1);
    const duo enters = duo_max(duo_min(first, second), duo_all(0));
    const duo exits = duo_min(duo_max(first, second) + path->standstill, duo_all(path->end));
    const double enter = MAX(enters[0], enters[1]);
    pass->enter = enter;
    pass->exit = MIN(exits[0], exits[1]);
    pass->shares = path->origin - cell + path->step * enter;
    pass->over = clearance_over(path, part->heights + index, enter, pass->shares);

    const duo astray = duo_min(duo_abs(cell - path->cell), path->standstill);
    const bool is_off = duo_any((duo_mask)(astray > 0) | (duo_mask)(cell >= ground->end));
    if (__builtin_expect(is_off || (cell_is_hole(part, index) && ground->level == 0), 0)) {
        pass->exit = -1;
    }
}

VECTOR_FUNCTION bool meets_ground(ray_path *path, cell_pass *pass)
{
    if (__builtin_expect(!(pass->enter <= pass->exit), 0)) {
        return false;
    }
    // Where the diagonal is not crossed, the middle falls on an end. So does NaN, for a ray that runs along it.
    const cell_clearance *over = &pass->over;
    const duo crossing = duo_all(-over->past_diagonal.start / over->past_diagonal.rate);
    const duo ends = {0, pass->exit - pass->enter}, middle = duo_max(duo_min(crossing, duo_all(ends[1])), duo_all(0));
    duo end_gaps = clearances_at(over, ends);
    const duo middle_gap = clearances_at(over, middle);
    // It is taken over only where it matters, so that the answer does not depend on which other cells were tested.
    if (__builtin_expect(path->known_clearance * end_gaps[0] < 0, 0) && fabs(path->known_t - pass->enter) < TOUCHING) {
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
