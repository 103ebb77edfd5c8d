// Client-side prediction. A client's own edits show at once, and are recorded here. Each delta reverts them, and then
// reapplies those that the server has not yet answered (prediction_replay.h). All of it is for the writer.
#pragma once

#include "world/undo/history.h"

typedef struct prediction {
    uint64_t revision; ///< The revision that the edit first produced. The server answers it by this number.
    /// Includes chunks only if the script cannot be run again. The pages to revert to are in the baseline, as
    /// `confirmed`.
    terrain_change *changes;
    edit_script script;
    struct prediction *older, *newer;
} prediction;

typedef struct prediction_list {
    bool is_on;
    uint32_t terrains; ///< How many provisional terrain ids predictions have used.
    prediction *oldest, *newest;
} prediction_list;

/// The half of a commit that may fail: copies a predicted draft to `*made`, which stays NULL for any other draft. After
/// a failure the caller releases `*made`.
bool lm_prediction_prepare(const draft *edit, uint64_t revision, prediction **made, loam_error *error);
/// The half that cannot fail: appends the prediction to the world's list. Accepts NULL.
void lm_prediction_add(loam_world *world, prediction *made);

/// Empties the world's list, and returns its oldest prediction, which links to the rest. The caller releases them.
prediction *lm_predictions_take(loam_world *world);

/// Frees a prediction and all newer ones. Accepts NULL.
void lm_predictions_release(loam_world *world, prediction *oldest);
