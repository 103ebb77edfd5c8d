// What a generated terrain remembers of its making.
#pragma once

#include "terrain/terrain.h"

/// Accepts NULL.
void lm_generated_destroy(generated *made);

/// A hash of the settings, or 0 where the caller's functions had a part too.
uint64_t lm_generated_recipe(const generated *made);

/// The "generator" member of a saved terrain, or NULL when memory runs out.
cJSON *lm_generated_to_json(const terrain *land);

/// Gives a terrain that is being opened its generator, and endless land its fill. `opening` has the host's functions.
bool lm_generated_restore(terrain *land, const cJSON *saved, const loam_world_desc *opening, loam_error *error);
