#include "tools/command/batch.h"

#include "base/maths/rect.h"
#include "world/edit/commit.h"

#include <assert.h>
#include <inttypes.h>

loam_batch *loam_batch_create(loam_world *world, loam_error *error)
{
    loam_batch *batch =
        lm_world_given(world, error) ? lm_allocate(&world->desc.allocator, 1, sizeof *batch, error) : NULL;
    if (batch) {
        *batch = (loam_batch){.world = world, .reach.bounds = EMPTY_RECT, .limit = UINT64_MAX};
    }
    return batch;
}

void lm_batch_truncate(loam_batch *batch, batch_mark mark)
{
    assert(mark.size <= batch->commands.size);
    for (byte_reader commands = batch_commands(batch, mark.size); bytes_left(&commands) > 0;) {
        edit_command command;
        lm_command_unpack(&commands, &command);
        lm_command_release(batch->world, &command);
    }
    batch->commands.size = mark.size;
    batch->reach = mark.reach;
}

void loam_batch_destroy(loam_batch *batch)
{
    if (batch) {
        const loam_allocator *allocator = &batch->world->desc.allocator;
        lm_batch_truncate(batch, (batch_mark){0});
        lm_changes_release(batch->world, batch->applied);
        lm_release(allocator, batch->commands.bytes);
        lm_release(allocator, batch);
    }
}

static bool check_limit(const loam_batch *batch, uint64_t samples, loam_error *error)
{
    return samples <= batch->limit ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "the batch may touch %" PRIu64 " samples, and its limit is %" PRIu64,
                samples, batch->limit);
}

bool lm_batch_push(loam_batch *batch, edit_command *command, loam_error *error)
{
    loam_batch_reach *reach = &batch->reach;
    if (!lm_command_check_hit(command, error) || !check_limit(batch, reach->samples + command->samples, error) ||
        !lm_command_pack(&batch->world->desc.allocator, command, false, &batch->commands, error)) {
        lm_command_release(batch->world, command);
        return false;
    }
    *reach = (loam_batch_reach){.edits = reach->edits + 1,
                                .bounds = rect_union(reach->bounds, command->bounds),
                                .samples = reach->samples + command->samples};
    return true;
}

bool loam_batch_add(loam_batch *batch, const loam_edit *given, loam_error *error)
{
    edit_command command;
    return batch_given(batch, error) && lm_command_from_edit(batch->world, given, &command, error) &&
           lm_batch_push(batch, &command, error);
}

loam_batch_reach loam_batch_get_reach(const loam_batch *batch)
{
    return batch ? batch->reach : (loam_batch_reach){.bounds = EMPTY_RECT};
}

void loam_batch_set_limit(loam_batch *batch, uint64_t samples)
{
    if (batch) {
        batch->limit = samples;
    }
}

bool loam_batch_apply(loam_batch *batch, loam_error *error)
{
    draft edit;
    if (!batch_given(batch, error) || !check_limit(batch, batch->reach.samples, error) ||
        !lm_draft_begin(&edit, batch->world, error)) {
        return false;
    }
    bool ready = true;
    byte_reader commands = batch_commands(batch, 0);
    for (int32_t i = 0; ready && i < batch->reach.edits; i++) {
        edit_command command;
        lm_command_unpack(&commands, &command);
        ready = lm_command_run(&edit, &command, error);
        if (!ready && batch->reach.edits > 1) {
            lm_error_prefix(error, "edit %d", i + 1);
        }
    }
    // The commit would update the mouths of caves by itself, but doing so first makes them count among the batch's
    // changes. The batch keeps a copy of those, since the history may drop or rewrite its step at any time.
    terrain_change *copy = NULL;
    ready = ready && lm_draft_run_hooks(&edit, error) && lm_changes_copy(edit.changes, true, &copy, error);
    const bool done = lm_draft_end(&edit, ready, error);
    lm_changes_release(batch->world, done ? batch->applied : copy);
    if (done) {
        batch->applied = copy;
    }
    return done;
}
