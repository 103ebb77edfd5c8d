// A terrain as an entry of world.json.
#pragma once

#include "world/terrain.h"

/// Leaves out the user's layers and rules that are unused. NULL when memory runs out.
cJSON *lm_properties_to_json(const loam_properties *properties);

/// Reads all of a terrain's saved properties. Those that are left out get their original defaults, so a version is 1.
bool lm_properties_from_json(const cJSON *saved, loam_properties *properties, loam_error *error);

/// All that says what a terrain is, but for its ground and its version. NULL when memory runs out.
cJSON *lm_terrain_describe(const terrain *land);

/// A terrain with no id and no regions yet, from its entry.
terrain *lm_terrain_from_description(loam_world *world, const cJSON *entry, loam_error *error);
