// Reverting predictions before a delta, and reapplying them on top of it.
#pragma once

#include "world/baseline/prediction.h"

/// Adds to a draft the changes that revert all predictions.
bool lm_predictions_revert(draft *edit, loam_error *error);

/// Commits again each prediction from `oldest` on whose revision is above `answered`. A prediction that fails is
/// dropped.
void lm_predictions_repeat(loam_world *world, const prediction *oldest, uint64_t answered);
