// The exact test of a ray against one cell. Its height over the ground is linear on each triangle, and a hit is where
// that changes sign. The sign is carried from one cell to the next, so that no ray can slip between two of them.
#pragma once

#include "runtime/ray_path.h"

/// Metres along the ray within which two cells count as touching.
#define TOUCHING 1e-7

/// Something that changes evenly along the ray.
typedef struct trend {
    double start, rate;
} trend;

static inline double trend_at(trend line, double t)
{
    return line.start + line.rate * t;
}

// Gives the ray's place across the cell along one axis, from 0 to 1.
static inline trend clip_to_cell(const ray_axis *along, int64_t cell, double *enter, double *exit)
{
    if (along->inverse == 0 || cell >= along->end) {
        *exit = cell == along->cell ? *exit : -1;
    } else {
        const double first = time_at(along, cell), second = time_at(along, cell + 1);
        *enter = MAX(*enter, MIN(first, second));
        *exit = MIN(*exit, MAX(first, second));
    }
    return (trend){along->origin - (double)cell, along->step};
}

/// The ray's height over a cell: over the plane of the first triangle, less what the second adds past the diagonal.
typedef struct cell_clearance {
    trend over_first, past_diagonal;
    double twist;
} cell_clearance;

static inline double clearance_at(const cell_clearance *over, double time)
{
    const double past = trend_at(over->past_diagonal, time);
    return trend_at(over->over_first, time) - over->twist * (0.5 * (past + fabs(past)));
}

// Times are measured from where the ray enters, which keeps all the numbers small.
static inline cell_clearance clearance_over(const ray_path *path, const float *cell, double enter, trend u, trend v)
{
    const double corner = cell[0], rise_x = cell[1] - corner, rise_z = cell[CHUNK_SIDE] - corner;
    const double height = path->y + path->climb * enter - corner;
    return (cell_clearance){
        {height - rise_x * u.start - rise_z * v.start, path->climb - rise_x * u.rate - rise_z * v.rate},
        {u.start + v.start - 1, u.rate + v.rate},
        cell[CHUNK_SIDE + 1] - corner - rise_x - rise_z};
}

static inline bool hits_cell(ray_path *path, cell_place place, local_hit *hit)
{
    double enter = 0, exit = path->end;
    trend u = clip_to_cell(&path->x, place.x, &enter, &exit);
    trend v = clip_to_cell(&path->z, place.z, &enter, &exit);
    if (enter > exit || (place.level == 0 && cell_is_hole(place.ground, index_in_chunk(place.x, place.z)))) {
        return false;
    }
    u.start = trend_at(u, enter);
    v.start = trend_at(v, enter);
    const cell_clearance over = clearance_over(path, cell_heights(&place), enter, u, v);
    // Where the diagonal is not crossed, the middle falls on an end. So does NaN, for a ray that runs along it.
    const double crossing = -over.past_diagonal.start / over.past_diagonal.rate;
    const double times[3] = {0, MAX(MIN(crossing, exit - enter), 0.0), exit - enter};
    double gaps[3] = {clearance_at(&over, 0), clearance_at(&over, times[1]), clearance_at(&over, times[2])};
    // It is taken over only where it matters, so that the answer does not depend on which other cells were tested.
    if (path->known_clearance * gaps[0] < 0 && fabs(path->known_t - enter) < TOUCHING) {
        gaps[0] = path->known_clearance;
    }
    path->known_t = exit;
    path->known_clearance = gaps[2];
    const int32_t half = gaps[0] * gaps[1] > 0;
    if (gaps[half] * gaps[half + 1] > 0) {
        return false;
    }
    const double share = gaps[half] == 0 ? 0 : gaps[half] / (gaps[half] - gaps[half + 1]);
    const double time = times[half] + (times[half + 1] - times[half]) * share;
    place.u = trend_at(u, time);
    place.v = trend_at(v, time);
    hit->distance = enter + time;
    hit->place = place;
    return true;
}
