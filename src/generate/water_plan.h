// The rivers and lakes that a generator made in an area, as polylines in terrain-local metres.
#pragma once

#include <loam/hooks.h>

#include "base/maths/maths.h"

#include <cJSON.h>

enum {
    MOST_SPINE_POINTS = 4
};

typedef struct river_point {
    loam_vec2 place;
    float level, width;
    bool is_source; ///< A new river starts here.
} river_point;

/// All of a lake's water lies within `radius` of its spine, which is the polyline along its middle.
typedef struct lake_plan {
    loam_vec2 spine[MOST_SPINE_POINTS];
    int32_t count;
    double radius;
} lake_plan;

/// It starts zeroed. The points of all rivers follow one another, each river running downstream.
typedef struct water_plan {
    river_point *points;
    lake_plan *lakes;
    size_t point_count, point_capacity, lake_count, lake_capacity;
} water_plan;

// Version 1 shapes its rivers and lakes with these two functions, so their arithmetic must not change.

/// The point of a segment nearest to a place: how far away it is, and its share of the way along.
typedef struct nearest_point {
    float distance, share;
} nearest_point;

static inline nearest_point nearest_on_segment(loam_vec2 from, loam_vec2 to, double x, double z)
{
    const float along_x = (float)(to.x - from.x), along_z = (float)(to.z - from.z);
    const float away_x = (float)(x - from.x), away_z = (float)(z - from.z);
    const float ahead = (away_x * along_x + away_z * along_z) / (along_x * along_x + along_z * along_z + 1e-12f);
    const float share = CLAMP(ahead, 0, 1), off_x = away_x - along_x * share, off_z = away_z - along_z * share;
    return (nearest_point){sqrtf(off_x * off_x + off_z * off_z), share};
}

static inline float distance_to_spine(const loam_vec2 *spine, int32_t count, loam_vec2 place)
{
    float least = INFINITY;
    for (int32_t i = 1; i < count; i++) {
        const float distance = nearest_on_segment(spine[i - 1], spine[i], place.x, place.z).distance;
        least = MIN(least, distance);
    }
    return least;
}

void lm_water_plan_free(const loam_allocator *allocator, water_plan *plan);

/// These return false when memory runs out.
bool lm_water_plan_add_point(const loam_allocator *allocator, water_plan *plan, river_point point, loam_error *error);
bool lm_water_plan_add_lake(const loam_allocator *allocator, water_plan *plan, lake_plan hollow, loam_error *error);

/// A new object, or NULL when memory runs out.
cJSON *lm_water_plan_to_json(const water_plan *plan);
bool lm_water_plan_from_json(const loam_allocator *allocator, const cJSON *saved, water_plan *plan, loam_error *error);
