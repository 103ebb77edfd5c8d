// What generating a terrain, and listing its arenas and waters, share.
#pragma once

#include "generate/generator.h"
#include "heightfield/generated/generated.h"

struct generated {
    fill fill;
    const loam_allocator *allocator;
    loam_generate_desc desc; ///< As given. Bounded land keeps the names of the caller's functions, and no more.
    char function_name[LOAM_NAME_SIZE], after_name[LOAM_NAME_SIZE];
    generator *maker; ///< NULL once bounded land has been made.
    /// The waters of bounded land that the caller's functions shaped. Other land's follow from its settings.
    water_plan waters;
};

/// A new terrain with its generator started and no chunks, or NULL.
terrain *lm_generate_begin(loam_world *world, const loam_generate_desc *given, loam_error *error);

/// For bounded land that now has all its chunks: keeps what it needs of the generator, and frees that.
bool lm_generate_end(terrain *land, loam_error *error);

/// Whether any of the caller's functions had a part in the land.
static inline bool has_own_functions(const generated *made)
{
    return made->desc.function.name || made->desc.after.name;
}

/// The local rectangle that holds a caller's area of the world. With no area, the whole of land that has an end.
/// Bounded land clips it, which may leave it inside out. On other land it may be `widest` metres a side at most.
bool lm_listing_area(const terrain *land, const loam_rect *area, double widest, loam_rect *local, loam_error *error);

/// Whether a local place is on the terrain and, as `point` in the world, within a caller's area.
bool lm_listing_holds(const terrain *land, const loam_rect *area, loam_vec2 place, loam_vec3 point);
