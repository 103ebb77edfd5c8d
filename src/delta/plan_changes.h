#pragma once

#include "delta/plan.h"

/// Adds all changes to terrains.
bool lm_plan_changes(delta_plan *plan, loam_error *error);
