// The rivers and lakes of an area as paths, in terrain-local metres.
#pragma once

#include "generate/v1/landform.h"

#include <cJSON.h>

enum {
    LONGEST_SPINE = 4 ///< Points along a lake.
};

struct drainage;

typedef struct river_point {
    loam_vec2 place;
    float level, width;
    bool is_source; ///< A new river starts here.
} river_point;

/// All of a lake's water lies within `radius` of its spine.
typedef struct lake_plan {
    loam_vec2 spine[LONGEST_SPINE];
    int32_t count;
    double radius;
} lake_plan;

typedef struct water_plan {
    river_point *points;
    lake_plan *lakes;
    size_t point_count, point_capacity, lake_count, lake_capacity;
} water_plan;

float lm_distance_to_spine(const loam_vec2 *spine, int32_t count, loam_vec2 place);

/// Adds the waters in an area, and some near it, to a plan that starts zeroed. Free the plan even after a failure.
bool lm_water_plan_make(struct drainage *land, loam_rect area, water_plan *plan, loam_error *error);
void lm_water_plan_free(const loam_allocator *allocator, water_plan *plan);

/// These return false when memory runs out.
bool lm_water_plan_add_point(const loam_allocator *allocator, water_plan *plan, river_point point, loam_error *error);
bool lm_water_plan_add_lake(const loam_allocator *allocator, water_plan *plan, lake_plan hollow, loam_error *error);

/// A new object, or NULL when memory runs out.
cJSON *lm_water_plan_to_json(const water_plan *plan);
bool lm_water_plan_from_json(const loam_allocator *allocator, const cJSON *saved, water_plan *plan, loam_error *error);
