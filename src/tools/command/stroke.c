// Strokes: a brush dragged along the ground, which applies its tool in evenly spaced dabs that make one undo step.
#include "tools/command/command.h"
#include "world/edit/commit.h"

enum {
    MOST_DABS_IN_A_MOVE = 100000
};

struct loam_stroke {
    loam_world *world;
    edit_command command; ///< Its brush is where the last move ended.
    bool in_world;
    uint64_t number;  ///< Commits with the same number are joined into one undo step.
    double spacing;   ///< Metres between dabs.
    double since_dab; ///< Metres dragged since the last dab.
};

// Heights left as NaN are resolved here, once, so that the whole stroke keeps those of its first dab.
static bool make_first_dab(loam_stroke *stroke, loam_error *error)
{
    draft edit;
    if (!lm_draft_begin(&edit, stroke->world, error)) {
        return false;
    }
    edit.stroke = stroke->number = ++stroke->world->history.last_stroke;
    const bool ready =
        lm_command_resolve_heights(&edit, &stroke->command, error) && lm_command_run(&edit, &stroke->command, error);
    return lm_draft_end(&edit, ready, error);
}

loam_stroke *loam_stroke_begin(loam_world *world, const loam_edit *given, double spacing, loam_error *error)
{
    edit_command command;
    if (!(spacing >= 0.01 && spacing <= 100)) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "a stroke's spacing must be from 0.01 to 100 radii");
        return NULL;
    }
    if (!lm_command_from_edit(world, given, &command, error)) {
        return NULL;
    }
    const bool is_brush =
        command.target.shape == LOAM_TARGET_BRUSH || FAIL(error, LOAM_ERROR_ARGUMENT, "a stroke needs a brush");
    loam_stroke *stroke = is_brush ? lm_allocate(&world->desc.allocator, 1, sizeof *stroke, error) : NULL;
    if (!stroke) {
        lm_command_release(world, &command);
        return NULL;
    }
    *stroke = (loam_stroke){
        .world = world, .command = command, .in_world = given->in_world, .spacing = spacing * command.target.radius};
    if (!make_first_dab(stroke, error)) {
        loam_stroke_end(stroke);
        return NULL;
    }
    return stroke;
}

// Makes the dabs on the way to `end`, and gives how far the brush has moved since the last of them.
static bool drag(draft *edit, const loam_stroke *stroke, loam_vec3 end, double *since_dab, loam_error *error)
{
    const loam_vec3 start = stroke->command.target.centre;
    const loam_vec3 way = {end.x - start.x, stroke->command.is_in_volume ? end.y - start.y : 0, end.z - start.z};
    const double length = vec3_length(way);
    if (!(length / stroke->spacing <= MOST_DABS_IN_A_MOVE)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a stroke's point is NaN, or is more than %d dabs away",
                    MOST_DABS_IN_A_MOVE);
    }
    // A dab that falls on the end of a move counts, whichever way its distance was rounded.
    const int32_t count = length > 0 ? (int32_t)((stroke->since_dab + length) / stroke->spacing + 1e-9) : 0;
    edit_command dab = stroke->command;
    for (int32_t i = 1; i <= count; i++) {
        dab.target.centre = vec3_add(start, vec3_scale(way, (i * stroke->spacing - stroke->since_dab) / length));
        if (!lm_command_run(edit, &dab, error)) {
            return false;
        }
    }
    *since_dab = stroke->since_dab + length - count * stroke->spacing;
    return true;
}

bool loam_stroke_move(loam_stroke *stroke, loam_vec3 point, loam_error *error)
{
    draft edit;
    if (!(stroke || FAIL(error, LOAM_ERROR_ARGUMENT, "the stroke is NULL")) ||
        !lm_draft_begin(&edit, stroke->world, error)) {
        return false;
    }
    edit.stroke = stroke->number;
    const terrain *land = lm_world_find(stroke->world, stroke->command.terrain, error);
    double since_dab = 0;
    const bool ready = land && (!stroke->in_world || lm_centre_to_local(land, &point, error)) &&
                       drag(&edit, stroke, point, &since_dab, error);
    if (!lm_draft_end(&edit, ready, error)) {
        return false;
    }
    point.y = stroke->command.is_in_volume ? point.y : stroke->command.target.centre.y;
    stroke->command.target.centre = point;
    stroke->since_dab = since_dab;
    return true;
}

void loam_stroke_end(loam_stroke *stroke)
{
    if (stroke) {
        lm_command_release(stroke->world, &stroke->command);
        lm_release(&stroke->world->desc.allocator, stroke);
    }
}
