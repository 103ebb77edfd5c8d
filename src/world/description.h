// Converting a terrain's description (kind, grid, properties, origin and biome regions) to and from its JSON entry.
// world.json and deltas both use this form.
#pragma once

#include "world/terrain.h"

/// Leaves out the user's layers and scatter rules that are at their defaults. NULL when memory runs out.
cJSON *lm_properties_to_json(const loam_properties *properties);

/// Reads all of a terrain's saved properties. Those that are left out get their original defaults, so a version is 1.
bool lm_properties_from_json(const cJSON *saved, loam_properties *properties, loam_error *error);

/// The entry of a terrain, without its chunks and its version. NULL when memory runs out.
cJSON *lm_terrain_describe(const terrain *land);

/// Creates a terrain from its entry. The terrain has no id and no chunks yet.
terrain *lm_terrain_from_description(loam_world *world, const cJSON *entry, loam_error *error);
