// Client-side prediction: a client's own changes, which are taken off before each delta and made again on top of it
// until the server has answered them. All of it is for the writer.
#pragma once

#include "world/undo/history.h"

typedef struct prediction {
    uint64_t revision; ///< That it first made, which is how the server names it.
    /// It has chunks only where the script cannot make them again. The baseline has those that they replaced.
    terrain_change *changes;
    edit_script script;
    struct prediction *older, *newer;
} prediction;

typedef struct prediction_list {
    bool is_on;
    uint32_t terrains; ///< How many have been added by predictions.
    prediction *oldest, *newest;
} prediction_list;

/// The two halves of a commit. `*made` stays NULL for a draft that is no prediction, and the second accepts that.
bool lm_prediction_prepare(const draft *edit, uint64_t revision, prediction **made, loam_error *error);
void lm_prediction_add(loam_world *world, prediction *made);

/// Empties the world's list, and returns the oldest of what it held.
prediction *lm_predictions_take(loam_world *world);

/// Frees a prediction and all newer ones. Accepts NULL.
void lm_predictions_release(loam_world *world, prediction *oldest);
