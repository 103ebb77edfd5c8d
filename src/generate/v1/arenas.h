// Where the land is made level: the arenas, and the one disc. All are clearings.
#pragma once

#include "generate/generator.h"
#include "generate/v1/landform.h"

/// A clearing blends into the land within this many radii of its centre.
#define CLEARING_REACH 3

/// In land metres.
typedef struct clearing {
    loam_vec2 centre;
    loam_vec2 first_centre; ///< Of its image in a torus's first period.
    double radius;
    double height; ///< NaN where it follows the land.
    bool is_arena;
} clearing;

typedef void clearing_visitor(void *context, const clearing *disc);

/// Visits each clearing whose centre lies within `radii` of its own radii of a rectangle. Where two overlap, the
/// later one must win.
void lm_visit_clearings(const landform *form, loam_rect area, double radii, clearing_visitor *visit, void *context);

/// Whether level ground, or the top of the slope round it, lies within `distance` of a place.
bool lm_near_clearing(const landform *form, loam_vec2 place, double distance);

/// The generator's `visit_arenas`.
bool lm_visit_arenas(const loam_generate_desc *desc, loam_rect area, arena_visitor *visit, void *context,
                     loam_error *error);
