// Preparing an edit command: choosing its terrain, validating it, and measuring how much ground it may touch.
#include "tools/command/command.h"
#include "tools/target.h"

// Checks that the tool works on this kind of terrain and with this shape of target.
static bool check_fit(const edit_command *command, const terrain *land, loam_error *error)
{
    static const char *const shapes[] = {"the whole terrain", "a rectangle", "a brush"};
    const loam_tool *about = &command->tool->about;
    if (!(about->kinds >> land->kind->id & 1)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "it does not work on a %s%s", land->kind->noun,
                    about->kinds == VOXELS ? "; excavate digs caves in one" : "");
    }
    if (command->is_in_volume && command->target.rect_turn != 0) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a box cannot be turned");
    }
    const bool takes_both = about->targets == (1 << LOAM_TARGET_RECT | 1 << LOAM_TARGET_BRUSH);
    return (about->targets >> command->target.shape & 1) ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "it needs %s as its target, not %s",
                takes_both ? "a brush, a rectangle or a box" : shapes[__builtin_ctz(about->targets)],
                shapes[command->target.shape]);
}

// Whether a brush misses a window altogether. Beside a terrain's corner, a brush's bounding square can hold samples
// that its circle does not.
static bool is_clear_of_brush(const loam_target *target, const grid *shape, loam_window window)
{
    const loam_vec2 first = sample_place(shape, window.x, window.z);
    const loam_vec2 last = sample_place(shape, window.x + window.width - 1, window.z + window.depth - 1);
    const loam_vec3 centre = target->centre;
    const loam_vec3 gap = {centre.x - CLAMP(centre.x, first.x, last.x), 0, centre.z - CLAMP(centre.z, first.z, last.z)};
    return target->shape == LOAM_TARGET_BRUSH && vec3_length(gap) > target->radius * (1 + 1e-6);
}

// Sets `samples` and `bounds` for a command on a heightfield's surface.
static bool measure(edit_command *command, const terrain *land, loam_error *error)
{
    const grid *shape = &land->grid;
    const loam_rect reach = lm_command_reach(command, shape);
    if (!isfinite(reach.max.x - reach.min.x) || !isfinite(reach.max.z - reach.min.z)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "endless land has no whole; give a rectangle or a brush");
    }
    const loam_window window = lm_window_of(shape, reach);
    command->samples = (uint64_t)window.width * (uint64_t)window.depth;
    if (command->samples > LOAM_MAX_AREA) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the target is too large for one edit, at over %.0f samples",
                    (double)LOAM_MAX_AREA);
    }
    if (command->samples > 0 && is_clear_of_brush(&command->target, shape, window)) {
        command->samples = 0;
    }
    if (command->samples > 0 && command->tool->effort) {
        const double cell = MIN(shape->cell.x, shape->cell.z);
        command->samples =
            MAX(command->samples, (uint64_t)MIN(command->tool->effort(command->desc, cell) / (cell * cell), 1e15));
    }
    const height_range range = unpack_range(land->range);
    const height_range heights = range.low > range.high ? (height_range){0, 0} : range;
    const loam_vec2 first = sample_place(shape, window.x, window.z);
    const loam_vec2 last = sample_place(shape, window.x + window.width - 1, window.z + window.depth - 1);
    lm_command_set_bounds(command, land, (loam_box){{first.x, heights.low, first.z}, {last.x, heights.high, last.z}});
    return true;
}

// Acquires the terrain that the command really acts on. Caves pass to their heightfield the tools that do not work on
// voxels. A heightfield passes to its caves those that do, if the target is underground.
static terrain *acquire_for_tool(loam_world *world, edit_command *command, bool in_world, loam_error *error)
{
    terrain *land = lm_terrain_acquire(world, command->terrain, error);
    const bool suits_voxels = command->tool->about.kinds & VOXELS;
    const uint32_t other = !land ? 0 : suits_voxels ? land->child_id : land->parent_id;
    if (other == 0 || (suits_voxels && !lm_command_is_underground(command, land, in_world))) {
        return land;
    }
    lm_terrain_release(land);
    command->terrain.id = other;
    return lm_terrain_acquire(world, command->terrain, error);
}

bool lm_command_prepare(loam_world *world, edit_command *command, bool in_world, loam_error *error)
{
    const tool *used = command->tool;
    terrain *land = acquire_for_tool(world, command, in_world, error);
    command->is_in_volume = land && (land->kind->is_volumetric || used->about.is_in_volume);
    command->target.feather = used->has_hard_edge && isnan(command->target.feather) ? 0 : command->target.feather;
    const bool done =
        land && lm_target_accept(&command->target, error) && check_fit(command, land, error) &&
        (!in_world || lm_command_to_local(land, command, error)) &&
        loam_fields_check(used->about.fields, command->desc, error) &&
        (!used->check || used->check(command->desc, error)) &&
        (command->is_in_volume ? lm_command_measure_volume(command, land, error) : measure(command, land, error));
    lm_terrain_release(land);
    return done;
}

bool lm_command_from_edit(loam_world *world, const loam_edit *given, edit_command *command, loam_error *error)
{
    static const loam_fields no_fields = {.struct_size = sizeof(loam_edit)};
    loam_edit full;
    if (!lm_world_given(world, error) || !lm_options_accept(&no_fields, given, &full, "loam_edit_of", error)) {
        return false;
    }
    const tool *used = lm_tool_find(full.tool, error);
    if (!used) {
        return false;
    }
    lm_command_init(command, used, full.terrain);
    command->target = full.target;
    if (lm_command_set_parameters(world, command, &full, error) &&
        lm_command_prepare(world, command, full.in_world, error)) {
        return true;
    }
    lm_command_release(world, command);
    lm_error_prefix(error, "%s", used->about.name);
    return false;
}

bool lm_command_check_hit(const edit_command *command, loam_error *error)
{
    return command->samples > 0 ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "%s: the target misses the terrain, or lies between its samples",
                command->tool->about.name);
}
