// What a generated terrain remembers of its making.
#pragma once

#include "world/terrain.h"

void lm_generated_free(terrain *land);

/// A hash of the settings, or 0 where the terrain was not generated or the caller's functions had a part too.
uint64_t lm_generated_recipe(const terrain *land);

/// Adds the member "generator" to the entry of a terrain that was generated.
bool lm_generated_save(const terrain *land, cJSON *entry);

/// Gives a terrain that is being opened its generator, and endless land its fill.
bool lm_generated_restore(terrain *land, const cJSON *entry, loam_error *error);

/// Whether bounded land that is stored follows from its settings alone.
bool lm_generated_can_repeat(const terrain *land);

/// Gives such a terrain, which has been restored with no chunks, all of them.
bool lm_generated_repeat(terrain *land, loam_error *error);
