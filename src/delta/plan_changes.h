// Working out from the baseline what has changed in each terrain, and adding that to a delta's plan.
#pragma once

#include "delta/plan.h"

/// Adds all removals, and then each terrain that is new or changed. For the writer.
bool lm_plan_changes(delta_plan *plan, loam_error *error);
