#pragma once

#include "delta/apply/delta_load.h"

bool lm_revert_chunks(delta_load *work, terrain *land, bool own_edits_too, loam_error *error);

bool lm_revert_deltas(delta_load *work, loam_error *error);

bool lm_has_own_edits(delta_load *work);

bool lm_revert_own_edits(delta_load *work, loam_error *error);

bool lm_refuse_own_edits(delta_load *work, loam_error *error);

bool lm_remove_own_caves(delta_load *work, loam_error *error);
