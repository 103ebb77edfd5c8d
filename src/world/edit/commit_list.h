// Building the list of terrains that a commit will publish.
#pragma once

#include "world/edit/draft.h"

/// The world's list as a draft would leave it. Leaves `*result` NULL if no terrain is added, removed or moved.
bool lm_terrain_list_after(const draft *edit, terrain_list **result, loam_error *error);
