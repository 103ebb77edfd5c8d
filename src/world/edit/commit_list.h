#pragma once

#include "world/edit/draft.h"

/// The world's list as a draft would leave it. Leaves `*result` NULL where no terrain comes, goes or moves.
bool lm_terrain_list_after(const draft *edit, terrain_list **result, loam_error *error);
