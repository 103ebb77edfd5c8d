#include "world/baseline/prediction_replay.h"

#include "world/baseline/prediction.h"
#include "world/edit/commit.h"
#include "world/edit/reapply.h"

static bool revert_chunks(draft *edit, terrain *land, loam_error *error)
{
    const key_list *unconfirmed = &land->baseline.unconfirmed;
    for (size_t i = 0; i < unconfirmed->count; i++) {
        const chunk_record *record = key_map_find(land->baseline.chunks, unconfirmed->keys[i]);
        if (record->is_predicted && !lm_draft_put(edit, land, record->key, record->confirmed, error)) {
            return false;
        }
    }
    return true;
}

bool lm_predictions_revert(draft *edit, loam_error *error)
{
    for (const prediction *made = edit->world->predictions.newest; made; made = made->older) {
        for (const terrain_change *change = made->changes; change; change = change->next) {
            const bool is_first_visit =
                !lm_draft_find(edit, change->land) || !lm_draft_find(edit, change->land)->chunks;
            if ((is_first_visit && !revert_chunks(edit, change->land, error)) ||
                !lm_reapply_description(edit, change, BACKWARDS, error) ||
                !lm_reapply_presence(edit, change, BACKWARDS, error)) {
                return false;
            }
        }
    }
    return true;
}

// Runs the prediction's tools again on the new ground if it can, and otherwise merges in its recorded changes.
static bool redraft(draft *edit, const prediction *made)
{
    if (can_run(&made->script)) {
        return made->script.run(edit, &made->script, NULL, NULL);
    }
    bool done = true;
    for (const terrain_change *change = made->changes; done && change; change = change->next) {
        done = lm_reapply_chunks(edit, change, FORWARDS, MERGE_PREVAIL, NULL) &&
               lm_reapply_description(edit, change, FORWARDS, NULL) &&
               lm_reapply_presence(edit, change, FORWARDS, NULL);
    }
    return done;
}

void lm_predictions_repeat(loam_world *world, const prediction *oldest, uint64_t answered)
{
    for (const prediction *made = oldest; made; made = made->newer) {
        draft edit = {.world = world, .cause = CAUSE_REPEAT, .is_predicted = true, .prediction = made->revision};
        if (made->revision > answered && redraft(&edit, made) && edit.changes) {
            lm_draft_commit(&edit, NULL);
        }
        lm_draft_clear(&edit);
    }
}
