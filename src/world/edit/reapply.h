// Making a recorded change again, or its reverse, on a world that may have changed since.
#pragma once

#include "world/edit/chunk_merge.h"
#include "world/edit/draft.h"

bool lm_reapply_chunks(draft *edit, const terrain_change *change, replay_direction way, merge_policy policy,
                       loam_error *error);

/// Properties and biome regions. Going backwards, a property that has been changed again since stays as it is.
bool lm_reapply_description(draft *edit, const terrain_change *change, replay_direction way, loam_error *error);

/// Adds or removes the terrain. One whose id has gone to another terrain stays away.
bool lm_reapply_presence(draft *edit, const terrain_change *change, replay_direction way, loam_error *error);

/// Gives `values` the properties of `to` wherever `from` and `to` differ, and `values` is still as `from` has it.
void lm_properties_apply_uncontested(loam_properties *values, const loam_properties *from, const loam_properties *to);
