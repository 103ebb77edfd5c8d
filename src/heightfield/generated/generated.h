// The origin of a generated heightfield, which is the settings that it was made from: saving, restoring and hashing
// them.
#pragma once

#include "world/terrain.h"

void lm_generated_free(terrain *land);

/// A hash of the settings, the generator's version among them. It is 0 where the terrain was not generated, or where
/// the caller's functions had a part in it.
uint64_t lm_generated_recipe(const terrain *land);

/// Adds the member "generator" to the entry of a terrain that was generated.
bool lm_generated_save(const terrain *land, cJSON *entry);

/// Gives a terrain that is being opened its generator, and endless land its fill.
bool lm_generated_restore(terrain *land, const cJSON *entry, loam_error *error);

/// Whether a terrain whose chunks are all stored could be generated again from its settings alone.
bool lm_generated_can_repeat(const terrain *land);

/// Generates all the chunks of such a terrain, which has been restored with none.
bool lm_generated_repeat(terrain *land, loam_error *error);
