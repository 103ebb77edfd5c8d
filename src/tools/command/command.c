#include "tools/command/command.h"

#include "base/fields/field_lists.h"
#include "base/fields/fields_json.h"
#include "base/text/json.h"
#include "tools/target.h"

#include <assert.h>

void loam_edit_init(loam_edit *edit, size_t size)
{
    const loam_edit full = {.struct_size = (uint32_t)size, .target = loam_whole()};
    memset(edit, 0, size);
    memcpy(edit, &full, MIN(size, sizeof full));
}

void lm_command_init(edit_command *command, const tool *used, loam_terrain handle)
{
    assert(used->about.fields->struct_size <= sizeof command->desc);
    *command = (edit_command){.tool = used, .terrain = handle, .target = loam_whole()};
    lm_fields_reset(used->about.fields, command->desc);
}

void lm_command_release(loam_world *world, edit_command *command)
{
    lm_lists_release(command->tool->about.fields, command->desc, &world->desc.allocator);
}

static bool set_from_text(loam_world *world, edit_command *command, const char *key, const char *text,
                          loam_error *error)
{
    const loam_fields *table = command->tool->about.fields;
    const loam_field *field = loam_fields_find(table, key);
    return field && is_list(field)
               ? lm_list_from_text(field, command->desc + field->offset, text, &world->desc.allocator, error)
               : loam_fields_set(table, command->desc, key, text, error);
}

bool lm_command_set_parameters(loam_world *world, edit_command *command, const loam_edit *given, loam_error *error)
{
    const loam_fields *table = command->tool->about.fields;
    if (!lm_options_accept(table, given->desc, command->desc, "the tool's own defaults function", error)) {
        lm_fields_reset(table, command->desc);
        return false;
    }
    bool done = lm_lists_adopt(table, command->desc, &world->desc.allocator, error);
    for (const char *const *word = given->words; done && word && word[0]; word += 2) {
        done = word[1] ? set_from_text(world, command, word[0], word[1], error)
                       : FAIL(error, LOAM_ERROR_ARGUMENT, "%s has no value", word[0]);
    }
    return done;
}

bool lm_command_set_member(loam_world *world, edit_command *command, const cJSON *member, loam_error *error)
{
    const loam_fields *table = command->tool->about.fields;
    const loam_field *field = loam_fields_find(table, member->string);
    return field && is_list(field)
               ? lm_list_from_json(field, command->desc + field->offset, member, &world->desc.allocator, error)
               : lm_fields_from_member(table, command->desc, member, error);
}

loam_target lm_command_target(const edit_command *command, const grid *shape)
{
    return command->tool->levels_pads && !command->is_in_volume ? lm_target_with_whole_cells(command->target, shape)
                                                                : command->target;
}

loam_rect lm_command_reach(const edit_command *command, const grid *shape)
{
    const loam_target grown = lm_command_target(command, shape);
    const loam_rect target = lm_target_bounds(&grown, shape);
    if (!command->tool->footprint) {
        return target;
    }
    const loam_rect own = command->tool->footprint(command->desc, target);
    if (command->target.shape == LOAM_TARGET_WHOLE) {
        return own;
    }
    return rect_overlap(target, own);
}

void lm_command_set_bounds(edit_command *command, const terrain *land, loam_box local)
{
    const loam_transform transform = lm_terrain_transform(land);
    command->bounds = EMPTY_RECT;
    for (int32_t i = 0; i < 8; i++) {
        const loam_vec3 point =
            loam_to_world(&transform, (loam_vec3){i & 1 ? local.max.x : local.min.x, i & 2 ? local.max.y : local.min.y,
                                                  i & 4 ? local.max.z : local.min.z});
        command->bounds = rect_joined(command->bounds, (loam_vec2){point.x, point.z});
    }
}
