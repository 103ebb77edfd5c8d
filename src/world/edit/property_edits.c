// Reading and changing a terrain's properties, and renaming, moving and removing terrains singly or by group.
#include "base/error.h"
#include "base/fields/fields.h"
#include "world/edit/commit.h"
#include "world/edit/draft.h"
#include "world/properties/look.h"

#include <string.h>

bool loam_terrain_get_properties(const loam_world *world, loam_terrain handle, loam_properties *properties,
                                 loam_error *error)
{
    if (!lm_world_given(world, error)) {
        return false;
    }
    const reader scope = reader_begin(world);
    const terrain *land = lm_world_find(world, handle, error);
    const bool done = land && lm_options_return(lm_draft_properties(NULL, land), sizeof *properties, properties,
                                                "loam_properties_defaults", error);
    reader_end(&scope);
    return done;
}

/// One change to a terrain's properties: all of them, one by key, or the position. If no member is set, the terrain is
/// removed.
typedef struct property_edit {
    const loam_properties *all;
    const char *key, *text;
    const loam_vec3 *position, *offset;
} property_edit;

static bool draft_edit(draft *edit, terrain *land, property_edit how, loam_error *error)
{
    loam_properties properties = *lm_draft_properties(edit, land);
    if (land->parent_id && (how.all || how.key || how.position)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "caves take their properties from their heightfield; set those of terrain %u", land->parent_id);
    }
    if (how.all) {
        // A program that was built with a shorter struct leaves the newer properties as they are.
        loam_properties checked;
        if (!lm_options_accept(loam_properties_fields(), how.all, &checked, "loam_properties_defaults", error)) {
            return false;
        }
        memcpy(&properties, &checked, how.all->struct_size);
    } else if (how.key) {
        if (!loam_fields_set(loam_properties_fields(), &properties, how.key, how.text ? how.text : "", error)) {
            return false;
        }
    } else if (how.position || how.offset) {
        properties.position = how.position ? *how.position : vec3_add(properties.position, *how.offset);
    } else {
        return lm_draft_set_presence(edit, land, false, error);
    }
    lm_choose_snow_line(&properties, unpack_range(land->range));
    return lm_draft_set_properties(edit, land, &properties, error);
}

static bool edit_terrain(loam_world *world, loam_terrain handle, property_edit how, loam_error *error)
{
    draft edit;
    if (!lm_draft_begin(&edit, world, error)) {
        return false;
    }
    terrain *land = lm_world_find(world, handle, error);
    return lm_draft_end(&edit, land && draft_edit(&edit, land, how, error), error);
}

static bool edit_group(loam_world *world, const char *group, property_edit how, loam_error *error)
{
    draft edit;
    if (!group || !group[0]) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the group's name is empty");
    }
    if (!lm_draft_begin(&edit, world, error)) {
        return false;
    }
    const terrain_list *list = world->terrains;
    bool found = false;
    bool ready = true;
    for (int32_t i = 0; ready && i < list->count; i++) {
        if (strcmp(lm_draft_properties(NULL, list->items[i])->group, group) == 0) {
            found = true;
            ready = draft_edit(&edit, list->items[i], how, error);
        }
    }
    ready = ready && (found || FAIL(error, LOAM_ERROR_TERRAIN, "no terrain is in the group '%s'", group));
    return lm_draft_end(&edit, ready, error);
}

bool loam_terrain_set_properties(loam_world *world, loam_terrain handle, const loam_properties *properties,
                                 loam_error *error)
{
    return properties ? edit_terrain(world, handle, (property_edit){.all = properties}, error)
                      : FAIL(error, LOAM_ERROR_ARGUMENT, "the properties are NULL");
}

bool loam_terrain_rename(loam_world *world, loam_terrain handle, const char *name, loam_error *error)
{
    return edit_terrain(world, handle, (property_edit){.key = "name", .text = name}, error);
}

bool loam_terrain_move(loam_world *world, loam_terrain handle, loam_vec3 position, loam_error *error)
{
    return edit_terrain(world, handle, (property_edit){.position = &position}, error);
}

bool loam_terrain_remove(loam_world *world, loam_terrain handle, loam_error *error)
{
    return edit_terrain(world, handle, (property_edit){0}, error);
}

bool loam_group_shift(loam_world *world, const char *group, loam_vec3 offset, loam_error *error)
{
    return edit_group(world, group, (property_edit){.offset = &offset}, error);
}

bool loam_group_rename(loam_world *world, const char *group, const char *name, loam_error *error)
{
    return edit_group(world, group, (property_edit){.key = "group", .text = name}, error);
}

bool loam_group_hide(loam_world *world, const char *group, bool hidden, loam_error *error)
{
    return edit_group(world, group, (property_edit){.key = "display.hidden", .text = hidden ? "true" : "false"}, error);
}

bool loam_group_remove(loam_world *world, const char *group, loam_error *error)
{
    return edit_group(world, group, (property_edit){0}, error);
}
