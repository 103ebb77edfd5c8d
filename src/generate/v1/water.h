// Rivers and lakes in metres: the courses and water levels that carving a tile and listing the waters share.
#pragma once

#include "generate/v1/erosion/drainage.h"
#include "generate/water_plan.h"

enum {
    COURSE_POINTS = 13
};

/// In land metres.
typedef struct course_point {
    loam_vec2 place;
    float level, width;
} course_point;

/// Whether a reach of level 0 carries a river above the sea.
bool lm_is_river(const drainage *land, const reach *stream);

/// The polyline of a reach. Carving and listing both use it, so that they agree.
void lm_river_course(const drainage *land, const reach *stream, course_point points[COURSE_POINTS]);

/// The water level, in metres, of a stream at some relief.
float lm_water_level(const drainage *land, float relief);

/// Metres from a lake's spine within which its water lies.
float lm_lake_radius(const drainage *land);

/// Adds the rivers and lakes in a terrain-local area, and some near it, to a plan.
bool lm_list_waters(drainage *land, loam_rect area, water_plan *plan, loam_error *error);
