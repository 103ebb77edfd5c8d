// Drafting the reverse of an undo step's changes, for undo and redo alike.
//
// A resize replaces a terrain with a new one, its successor. If that has happened since the step, the changes to chunks
// and descriptions are applied to the successor too.
#pragma once

#include "world/edit/draft.h"

/// Merges the chunk changes of a whole list into the draft. In a conflict the present ground wins, but heights add up.
bool lm_reapply_all_chunks(draft *edit, terrain_change *all, replay_direction way, loam_error *error);

/// Removes the terrains that the step added, unless they have been edited since, and restores those that it removed.
bool lm_reverse_presence(draft *edit, const undo_step *step, loam_error *error);

/// Reverses the step's changes to properties and biome regions. Properties that `later` or any newer step has set keep
/// their values. `later` may be NULL.
bool lm_reverse_descriptions(draft *edit, const undo_step *step, const undo_step *later, loam_error *error);
