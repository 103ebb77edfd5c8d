#pragma once

#include "world/baseline/prediction.h"

/// Adds to a draft what takes all predictions back.
bool lm_predictions_revert(draft *edit, loam_error *error);

/// Commits again each of those that is newer than `answered`. One that can no longer be made is dropped.
void lm_predictions_repeat(loam_world *world, const prediction *oldest, uint64_t answered);
