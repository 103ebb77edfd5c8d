// Adding and removing biome regions in a draft.
#pragma once

#include "world/features/biomes.h"

/// Checks a region and adds it. Returns its id, or 0.
uint32_t lm_biome_add(draft *edit, terrain *land, const loam_biome_region *given, loam_error *error);

/// Removes the regions that pass a test, and says how many there were.
bool lm_biomes_remove(draft *edit, terrain *land, biome_test *test, const void *context, int32_t *removed,
                      loam_error *error);
