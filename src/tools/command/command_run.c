// Running an edit command in a draft, and recording it in the draft's script so that undo and prediction can replay it.
#include "base/fields/field_lists.h"
#include "tools/command/command.h"
#include "tools/command/kind_editing.h"
#include "tools/sample_rows.h"
#include "world/edit/commit.h"

#include <assert.h>

// In a volume, a brush whose y is NaN is put on the topmost surface. For caves, the search starts from their
// heightfield.
static bool drop_brush_onto_surface(const draft *edit, const terrain *land, edit_command *command, loam_error *error)
{
    loam_vec3 *centre = &command->target.centre;
    if (!command->is_in_volume || command->target.shape != LOAM_TARGET_BRUSH || !isnan(centre->y)) {
        return true;
    }
    const terrain *ground = land->parent_id ? lm_world_find(edit->world, (loam_terrain){land->parent_id}, error) : land;
    if (!ground ||
        !lm_kind_editing(ground)->surface_height(edit, ground, (loam_vec2){centre->x, centre->z}, &centre->y, error)) {
        return false;
    }
    return !isnan(centre->y) || FAIL(error, LOAM_ERROR_ARGUMENT, "%s: " NO_GROUND_FOR_BRUSH, command->tool->about.name);
}

bool lm_command_resolve_heights(draft *edit, edit_command *command, loam_error *error)
{
    const terrain *land = lm_world_find(edit->world, command->terrain, error);
    const loam_fields *table = command->tool->about.fields;
    bool done = land && drop_brush_onto_surface(edit, land, command, error);
    for (const loam_field *field = table->fields; done && field < table->fields + table->count; field++) {
        double *height = field->role == LOAM_ROLE_HEIGHT ? (double *)(command->desc + field->offset) : NULL;
        if (height && isnan(*height) && command->is_in_volume) {
            *height = lm_command_middle_height(command);
        } else if (height && isnan(*height)) {
            done = lm_draft_height(edit, land, rect_centre(lm_target_bounds(&command->target, &land->grid)), height,
                                   error);
        }
    }
    return done;
}

// The local rectangle that a replay may change, with room for the margins of voxel tools. On a torus a command may
// reach any chunk through one of its copies.
static loam_rect script_reach(const edit_command *command, const terrain *land)
{
    const grid *shape = &land->grid;
    const double margin = (command->is_in_volume ? 32 : 1) * MAX(shape->cell.x, shape->cell.z);
    return shape->domain == LOAM_DOMAIN_TORUS ? EVERYWHERE : rect_widened(lm_command_reach(command, shape), margin);
}

// This is the script_runner of every script.
static bool run_script(draft *edit, const edit_script *script, const loam_rect *area, loam_error *error)
{
    bool done = true;
    for (byte_reader commands = {script->commands.bytes, script->commands.bytes + script->commands.size};
         done && bytes_left(&commands) > 0;) {
        edit_command command;
        lm_command_unpack(&commands, &command);
        const terrain *land = lm_world_find(edit->world, command.terrain, error);
        const loam_rect reach = land ? script_reach(&command, land) : EMPTY_RECT;
        done = land && ((area && !rect_meets(area, &reach)) || lm_command_run(edit, &command, error));
    }
    return done;
}

// A script that grows past LONGEST_SCRIPT drops its commands, and keeps only their reach.
static bool add_to_script(edit_script *script, const edit_command *command, const terrain *land, loam_error *error)
{
    const loam_allocator *allocator = &land->world->desc.allocator;
    const loam_fields *table = command->tool->about.fields;
    size_t size = script->commands.size;
    for (const loam_field *field = table->fields; field < table->fields + table->count; field++) {
        size += is_list(field) ? lm_list_bytes(field, command->desc + field->offset).size : 0;
    }
    script->reach = rect_union(script->run ? script->reach : EMPTY_RECT, script_reach(command, land));
    script->run = run_script;
    script->is_too_long = script->is_too_long || size > LONGEST_SCRIPT;
    if (script->is_too_long) {
        lm_release(allocator, script->commands.bytes);
        script->commands = (byte_buffer){0};
    }
    return script->is_too_long || lm_command_pack(allocator, command, true, &script->commands, error);
}

bool lm_command_run(draft *edit, const edit_command *command, loam_error *error)
{
    edit_command settled = *command;
    terrain *land = lm_world_find(edit->world, command->terrain, error);
    if (!land || !lm_command_resolve_heights(edit, &settled, error) ||
        !add_to_script(&edit->script, &settled, land, error)) {
        return false;
    }
    assert(command->tool->run[land->kind->id]);
    const tool_call call = {edit, land, lm_command_target(&settled, &land->grid), settled.desc,
                            lm_window_of(&land->grid, lm_command_reach(command, &land->grid))};
    const bool misses = !command->is_in_volume && (call.window.width == 0 || call.window.depth == 0);
    if (misses || command->tool->run[land->kind->id](&call, error)) {
        lm_world_reclaim_and_wait(edit->world);
        return true;
    }
    lm_error_prefix(error, "%s", command->tool->about.name);
    return false;
}

bool loam_apply(loam_world *world, const loam_edit *given, loam_error *error)
{
    edit_command command;
    if (!lm_command_from_edit(world, given, &command, error)) {
        return false;
    }
    draft edit;
    const bool done = lm_command_check_hit(&command, error) && lm_draft_begin(&edit, world, error) &&
                      lm_draft_end(&edit, lm_command_run(&edit, &command, error), error);
    lm_command_release(world, &command);
    return done;
}
