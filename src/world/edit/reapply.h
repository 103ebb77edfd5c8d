// Applying a recorded change again, or its reverse, to a world that may have changed since.
#pragma once

#include "world/edit/chunk_merge.h"
#include "world/edit/draft.h"

/// Merges the change's chunks into the draft.
bool lm_reapply_chunks(draft *edit, const terrain_change *change, replay_direction way, merge_policy policy,
                       loam_error *error);

/// Applies the change's properties and biome regions. Going backwards, a property that has been changed again since
/// keeps its value.
bool lm_reapply_description(draft *edit, const terrain_change *change, replay_direction way, loam_error *error);

/// Adds or removes the terrain. It does nothing if another terrain now has the same id.
bool lm_reapply_presence(draft *edit, const terrain_change *change, replay_direction way, loam_error *error);

/// For each property that differs between `from` and `to`, sets it in `values` to that of `to`, but only if `values`
/// still has that of `from`.
void lm_properties_apply_uncontested(loam_properties *values, const loam_properties *from, const loam_properties *to);
