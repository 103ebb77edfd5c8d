// The state that a generated heightfield keeps, and what generating it and listing its arenas and waters share.
#pragma once

#include "generate/generator.h"
#include "heightfield/generated/generated.h"

struct generated {
    fill fill;
    const loam_allocator *allocator;
    loam_generate_desc desc; ///< As given. Once bounded land is made, only the names of its functions are kept.
    char function_name[LOAM_NAME_SIZE], after_name[LOAM_NAME_SIZE];
    generator *maker; ///< NULL once bounded land has been made.
    /// The rivers and lakes of bounded land that the caller's functions shaped, which cannot be worked out again
    /// without those functions. Other land's follow from its settings.
    water_plan waters;
};

/// A new terrain with its generator started and no chunks, or NULL.
terrain *lm_generate_begin(loam_world *world, const loam_generate_desc *given, loam_error *error);

/// For bounded land that now has all its chunks: keeps the waters if they must be kept, and frees the generator.
bool lm_generate_end(terrain *land, loam_error *error);

/// Whether any of the caller's functions had a part in the land.
static inline bool has_user_functions(const generated *made)
{
    return made->desc.function.name || made->desc.after.name;
}

/// The terrain-local rectangle round a caller's area of the world. With no area, that is the whole of bounded land or
/// one period of a torus. Bounded land clips the rectangle, which may leave its min above its max. On other land it may
/// be at most `widest` metres a side.
bool lm_listing_area(const terrain *land, const loam_rect *area, double widest, loam_rect *local, loam_error *error);

/// Whether a local place is on the terrain and, as `point` in the world, within a caller's area.
bool lm_listing_holds(const terrain *land, const loam_rect *area, loam_vec2 place, loam_vec3 point);
