// Where the land is made level. A clearing is a disc of level ground: either an arena, or the one disc that
// `level_radius` asks for.
#pragma once

#include "generate/generator.h"
#include "generate/v1/landform.h"

/// A clearing blends into the land within this many radii of its centre.
#define CLEARING_REACH 3

/// In land metres.
typedef struct clearing {
    loam_vec2 centre;
    loam_vec2 first_centre; ///< The centre of its copy in a torus's first period.
    double radius;
    double height; ///< NaN where the height is taken from the land.
    bool is_arena;
} clearing;

typedef void clearing_visitor(void *context, const clearing *disc);

/// Visits each clearing whose centre lies within `radii` times its radius of a rectangle. Where two overlap, the one
/// that is visited later is levelled last.
void lm_visit_clearings(const landform *form, loam_rect area, double radii, clearing_visitor *visit, void *context);

/// Whether level ground, or the top of the slope round it, lies within `distance` of a place.
bool lm_near_clearing(const landform *form, loam_vec2 place, double distance);

/// The generator's `visit_arenas`.
bool lm_visit_arenas(const loam_generate_desc *desc, loam_rect area, arena_visitor *visit, void *context,
                     loam_error *error);
