// Converting an edit command from world coordinates to its terrain's local ones.
#include "tools/command/command.h"
#include "tools/target.h"

#include <assert.h>

/// A copy of the parts of a terrain's placement that the conversion needs.
typedef struct terrain_frame {
    loam_transform transform;
    bool is_turned, is_tilted;
    double heading;
} terrain_frame;

static terrain_frame frame_of(const terrain *land)
{
    const reader scope = reader_begin(land->world);
    const placement *placed = land->placement;
    const terrain_frame copy = {placed->transform, placed->is_turned, placed->is_tilted, placed->properties.rotation.y};
    reader_end(&scope);
    return copy;
}

// Converts a point for a terrain that is not tilted. A y of NaN stays NaN.
static loam_vec3 level_to_local(const terrain_frame *placed, loam_vec3 point)
{
    assert(!placed->is_tilted);
    const double level = placed->transform.position.y;
    const loam_vec3 local = loam_to_local(&placed->transform, (loam_vec3){point.x, level, point.z});
    return (loam_vec3){local.x, point.y - level, local.z};
}

static loam_vec2 place_to_local(const terrain_frame *placed, loam_vec2 place)
{
    const loam_vec3 local = level_to_local(placed, (loam_vec3){place.x, 0, place.z});
    return (loam_vec2){local.x, local.z};
}

bool lm_centre_to_local(const terrain *land, loam_vec3 *centre, loam_error *error)
{
    const terrain_frame placed = frame_of(land);
    if (!placed.is_tilted) {
        *centre = level_to_local(&placed, *centre);
        return true;
    }
    if (isnan(centre->y)) {
        centre->y = loam_height_at(land->world, (loam_terrain){land->id}, centre->x, centre->z);
    }
    *centre = loam_to_local(&placed.transform, *centre);
    return vec3_is_finite(*centre) || FAIL(error, LOAM_ERROR_ARGUMENT, "the brush misses the terrain");
}

// Heights that are added to the ground are differences, which are the same in any frame.
static bool heights_are_relative(const edit_command *command)
{
    const loam_field *mode = loam_fields_find(command->tool->about.fields, "mode");
    return mode && mode->choices == lm_blend_names &&
           lm_field_number(mode, command->desc + mode->offset, 0) == LOAM_BLEND_ADD;
}

static bool field_to_local(const terrain_frame *placed, const edit_command *command, const loam_field *field,
                           void *place, loam_error *error)
{
    double *number = place;
    const bool is_path = field->type == LOAM_FIELD_POINTS;
    if (!is_path && (field->role == LOAM_ROLE_NONE || isnan(*number) ||
                     (field->role == LOAM_ROLE_HEIGHT && heights_are_relative(command)))) {
        return true;
    }
    if (placed->is_tilted) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "on a tilted terrain, %s must be given in local coordinates",
                    field->name);
    }
    if (is_path) {
        const loam_points *points = place;
        for (int32_t i = 0; i < points->count; i++) {
            ((loam_vec3 *)points->items)[i] = level_to_local(placed, points->items[i]);
        }
    } else if (field->role == LOAM_ROLE_PLACE) {
        *(loam_vec2 *)place = place_to_local(placed, *(loam_vec2 *)place);
    } else {
        *number -= field->role == LOAM_ROLE_HEIGHT ? placed->transform.position.y : placed->heading;
    }
    return true;
}

bool lm_command_to_local(const terrain *land, edit_command *command, loam_error *error)
{
    const terrain_frame placed = frame_of(land);
    loam_target *target = &command->target;
    if (target->shape == LOAM_TARGET_RECT) {
        if (placed.is_turned) {
            return FAIL(error, LOAM_ERROR_ARGUMENT, "a rectangle on a rotated terrain must be in local coordinates");
        }
        target->rect =
            (loam_rect){place_to_local(&placed, target->rect.min), place_to_local(&placed, target->rect.max)};
        target->bottom -= placed.transform.position.y;
        target->top -= placed.transform.position.y;
    } else if (target->shape == LOAM_TARGET_BRUSH && !lm_centre_to_local(land, &target->centre, error)) {
        return false;
    }
    const loam_fields *table = command->tool->about.fields;
    for (const loam_field *field = table->fields; field < table->fields + table->count; field++) {
        if (!field_to_local(&placed, command, field, command->desc + field->offset, error)) {
            return false;
        }
    }
    return true;
}
