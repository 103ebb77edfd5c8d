#include "world/baseline/prediction.h"

#include "world/edit/draft.h"
#include "world/writer.h"

#include <loam/delta.h>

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

prediction *lm_predictions_take(loam_world *world)
{
    prediction *oldest = world->predictions.oldest;
    world->predictions.oldest = world->predictions.newest = NULL;
    return oldest;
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
