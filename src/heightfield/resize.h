// Resizing a heightfield. Readers rely on a terrain's grid never changing, so a copy takes its place.
#pragma once

#include "world/edit/draft.h"
#include "world/edit/reapply.h"

/// A copy of a heightfield as a draft would leave it, with one reference and no id. `properties` may be NULL.
terrain *lm_resized_copy(const draft *edit, terrain *land, resize_step size, const loam_properties *properties,
                         loam_error *error);

/// Makes the changes to a terrain's chunks again on the successor that a later resize gave it, new land included.
bool lm_reapply_to_successor(draft *edit, terrain *successor, const terrain_change *changes, replay_direction way,
                             loam_error *error);
