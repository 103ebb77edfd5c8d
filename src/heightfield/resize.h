// Resizing a heightfield. Readers rely on a terrain's grid never changing, so a resized copy, its successor, takes the
// terrain's place.
#pragma once

#include "world/edit/draft.h"
#include "world/edit/reapply.h"

/// A resized copy of a heightfield, including the changes in `edit`, with one reference and no id. Where `properties`
/// is NULL it keeps the terrain's own.
terrain *lm_resized_copy(const draft *edit, terrain *land, resize_step size, const loam_properties *properties,
                         loam_error *error);

/// For undo and redo across a resize: applies changes that were made to a terrain's chunks to its successor, including
/// new land that was copied from the changed edge.
bool lm_reapply_to_successor(draft *edit, terrain *successor, const terrain_change *changes, replay_direction way,
                             loam_error *error);
