#pragma once

#include "world/edit/draft.h"

bool lm_reapply_all_chunks(draft *edit, terrain_change *all, replay_direction way, loam_error *error);

bool lm_reverse_presence(draft *edit, const undo_step *step, loam_error *error);

bool lm_reverse_descriptions(draft *edit, const undo_step *step, const undo_step *later, loam_error *error);
