#include "terrain/delta/prediction.h"

#include "terrain/reapply.h"

#include <loam/delta.h>

enum {
    FIRST_PREDICTED_ID = 1 << 30
};

uint32_t lm_prediction_new_id(draft *edit)
{
    const loam_world *world = edit->world;
    const uint32_t number = world->predictions.terrains + edit->predicted_ids++;
    return MAX(FIRST_PREDICTED_ID, world->next_id) + number % (FIRST_PREDICTED_ID / 2);
}

bool lm_prediction_prepare(const draft *edit, uint64_t revision, prediction **made, loam_error *error)
{
    const loam_allocator *allocator = &edit->world->desc.allocator;
    if (!edit->is_predicted) {
        return true;
    }
    prediction *record = *made = lm_allocate_zeroed(allocator, 1, sizeof *record, error);
    if (!record) {
        return false;
    }
    const byte_buffer *commands = &edit->script.commands;
    record->revision = edit->cause == CAUSE_REPEAT ? edit->prediction : revision;
    record->script = edit->script;
    record->script.commands = (byte_buffer){0};
    return lm_changes_copy(edit->changes, !can_run(&edit->script), &record->changes, error) &&
           lm_buffer_append(allocator, &record->script.commands, commands->bytes, commands->size, error);
}

void lm_prediction_add(loam_world *world, prediction *made)
{
    prediction_list *list = &world->predictions;
    if (made) {
        made->older = list->newest;
        *(list->newest ? &list->newest->newer : &list->oldest) = made;
        list->newest = made;
    }
}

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

prediction *lm_predictions_take(loam_world *world)
{
    prediction *oldest = world->predictions.oldest;
    world->predictions.oldest = world->predictions.newest = NULL;
    return oldest;
}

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

void lm_predictions_release(loam_world *world, prediction *oldest)
{
    while (oldest) {
        prediction *newer = oldest->newer;
        lm_changes_release(world, oldest->changes);
        lm_release(&world->desc.allocator, oldest->script.commands.bytes);
        lm_release(&world->desc.allocator, oldest);
        oldest = newer;
    }
}

bool loam_delta_set_predicting(loam_world *world, bool is_predicting)
{
    if (!lm_world_begin_writing(world, NULL)) {
        return false;
    }
    const bool was_predicting = world->predictions.is_on;
    world->predictions.is_on = is_predicting;
    lm_world_end_writing(world);
    return was_predicting;
}
