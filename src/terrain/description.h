// A terrain as an entry of world.json.
#pragma once

#include "terrain/terrain.h"

/// Leaves out the user's layers and rules that are unused. NULL when memory runs out.
cJSON *lm_properties_to_json(const loam_properties *properties);

/// Appends an entry to the array `terrains`, and returns its "index" array to be filled, or NULL.
cJSON *lm_terrain_describe(const terrain *land, cJSON *terrains, loam_error *error);

/// A terrain with no regions yet, from its entry. `opening` has the host's functions.
terrain *lm_terrain_from_description(loam_world *world, const cJSON *entry, const loam_world_desc *opening,
                                     loam_error *error);

/// Fails where a world would have too many terrains to be saved and opened.
bool lm_check_terrain_count(int32_t count, loam_error *error);
