#include "tools/command/command.h"

#include "base/fields/field_lists.h"
#include "base/fields/fields_json.h"
#include "base/maths/rect.h"
#include "base/text/json.h"
#include "tools/sample_rows.h"
#include "world/edit/commit.h"

void loam_edit_init(loam_edit *edit, size_t size)
{
    const loam_edit full = {.struct_size = (uint32_t)size, .target = loam_whole()};
    memset(edit, 0, size);
    memcpy(edit, &full, MIN(size, sizeof full));
}

void lm_command_init(edit_command *task, const tool *used, loam_terrain handle)
{
    *task = (edit_command){.tool = used, .terrain = handle, .target = loam_whole()};
    lm_fields_reset(used->about.fields, task->desc);
}

void lm_command_release(loam_world *world, edit_command *task)
{
    lm_lists_release(task->tool->about.fields, task->desc, &world->desc.allocator);
}

static bool set_from_text(loam_world *world, edit_command *task, const char *key, const char *text, loam_error *error)
{
    const loam_fields *table = task->tool->about.fields;
    const loam_field *field = loam_fields_find(table, key);
    return field && is_list(field)
               ? lm_list_from_text(field, task->desc + field->offset, text, &world->desc.allocator, error)
               : loam_fields_set(table, task->desc, key, text, error);
}

bool lm_command_set_member(loam_world *world, edit_command *task, const cJSON *member, loam_error *error)
{
    const loam_fields *table = task->tool->about.fields;
    const loam_field *field = loam_fields_find(table, member->string);
    return field && is_list(field)
               ? lm_list_from_json(field, task->desc + field->offset, member, &world->desc.allocator, error)
               : lm_fields_from_member(table, task->desc, member, error);
}

static bool check_fit(const edit_command *task, const terrain *land, loam_error *error)
{
    static const char *const shapes[] = {"the whole terrain", "a rectangle", "a brush"};
    const loam_tool *about = &task->tool->about;
    if (!(about->kinds >> land->kind->id & 1)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "it does not work on a %s%s", land->kind->noun,
                    about->kinds == VOXELS ? "; excavate digs caves in one" : "");
    }
    if (task->is_in_volume && task->target.rect_turn != 0) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a box cannot be turned");
    }
    const bool takes_both = about->targets == (1 << LOAM_TARGET_RECT | 1 << LOAM_TARGET_BRUSH);
    return (about->targets >> task->target.shape & 1) ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "it needs %s as its target, not %s",
                takes_both ? "a brush, a rectangle or a box" : shapes[__builtin_ctz(about->targets)],
                shapes[task->target.shape]);
}

// The order keeps its target as it was given, so that it is not grown again when it is replayed.
static loam_target target_on_grid(const edit_command *task, const grid *shape)
{
    return task->tool->levels_pads && !task->is_in_volume ? lm_target_with_whole_cells(task->target, shape)
                                                          : task->target;
}

// The local ground that an order may change. On a torus, the whole terrain is all its copies.
static loam_rect reach_of(const edit_command *task, const grid *shape)
{
    const loam_target grown = target_on_grid(task, shape);
    const loam_rect target = lm_target_bounds(&grown, shape);
    if (!task->tool->footprint) {
        return target;
    }
    const loam_rect own = task->tool->footprint(task->desc, target);
    if (task->target.shape == LOAM_TARGET_WHOLE) {
        return own;
    }
    return rect_overlap(target, own);
}

// Beside a terrain's corner, a brush's square can hold samples that its circle does not.
static bool is_clear_of_brush(const loam_target *target, const grid *shape, loam_window window)
{
    const loam_vec2 first = sample_place(shape, window.x, window.z);
    const loam_vec2 last = sample_place(shape, window.x + window.width - 1, window.z + window.depth - 1);
    const loam_vec3 centre = target->centre;
    const loam_vec3 gap = {centre.x - CLAMP(centre.x, first.x, last.x), 0, centre.z - CLAMP(centre.z, first.z, last.z)};
    return target->shape == LOAM_TARGET_BRUSH && vec3_length(gap) > target->radius * (1 + 1e-6);
}

static bool measure(edit_command *task, const terrain *land, loam_error *error)
{
    const grid *shape = &land->grid;
    const loam_rect reach = reach_of(task, shape);
    if (!isfinite(reach.max.x - reach.min.x) || !isfinite(reach.max.z - reach.min.z)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "endless land has no whole; give a rectangle or a brush");
    }
    const loam_window window = lm_window_of(shape, reach);
    task->samples = (uint64_t)window.width * (uint64_t)window.depth;
    if (task->samples > LOAM_MAX_AREA) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the target is too large for one edit, at over %.0f samples",
                    (double)LOAM_MAX_AREA);
    }
    if (task->samples > 0 && is_clear_of_brush(&task->target, shape, window)) {
        task->samples = 0;
    }
    if (task->samples > 0 && task->tool->effort) {
        const double cell = MIN(shape->cell.x, shape->cell.z);
        task->samples = MAX(task->samples, (uint64_t)MIN(task->tool->effort(task->desc, cell) / (cell * cell), 1e15));
    }
    const loam_transform transform = lm_terrain_transform(land);
    const height_range range = unpack_range(land->range);
    task->bounds = EMPTY_RECT;
    for (int32_t corner = 0; corner < 8; corner++) {
        const loam_vec2 place = sample_place(shape, window.x + (corner & 1) * (window.width - 1),
                                             window.z + (corner >> 1 & 1) * (window.depth - 1));
        const double height = range.low > range.high ? 0 : corner & 4 ? range.high : range.low;
        const loam_vec3 point = loam_to_world(&transform, (loam_vec3){place.x, height, place.z});
        task->bounds = rect_joined(task->bounds, (loam_vec2){point.x, point.z});
    }
    return true;
}

// Caves leave to their heightfield the tools that are not for voxels. It leaves them the others, underground.
static terrain *acquire_for_tool(loam_world *world, edit_command *task, bool in_world, loam_error *error)
{
    terrain *land = lm_terrain_acquire(world, task->terrain, error);
    const bool suits_voxels = task->tool->about.kinds & VOXELS;
    const uint32_t other = !land ? 0 : suits_voxels ? land->child_id : land->parent_id;
    if (other == 0 || (suits_voxels && !lm_command_is_underground(task, land, in_world))) {
        return land;
    }
    lm_terrain_release(land);
    task->terrain.id = other;
    return lm_terrain_acquire(world, task->terrain, error);
}

bool lm_command_finish(loam_world *world, edit_command *task, bool in_world, loam_error *error)
{
    const tool *used = task->tool;
    terrain *land = acquire_for_tool(world, task, in_world, error);
    task->is_in_volume = land && (land->kind->id == LOAM_KIND_VOXEL || used->about.is_in_volume);
    task->target.feather = used->is_crisp && isnan(task->target.feather) ? 0 : task->target.feather;
    const bool done = land && lm_target_accept(&task->target, error) && check_fit(task, land, error) &&
                      (!in_world || lm_command_to_local(land, task, error)) &&
                      loam_fields_check(used->about.fields, task->desc, error) &&
                      (!used->check || used->check(task->desc, error)) &&
                      (task->is_in_volume ? lm_command_measure_volume(task, land, error) : measure(task, land, error));
    lm_terrain_release(land);
    return done;
}

static bool set_parameters(loam_world *world, const loam_edit *given, edit_command *task, loam_error *error)
{
    const loam_fields *table = task->tool->about.fields;
    if (!lm_options_accept(table, given->desc, task->desc, "the tool's own defaults function", error)) {
        lm_fields_reset(table, task->desc);
        return false;
    }
    bool done = lm_lists_adopt(table, task->desc, &world->desc.allocator, error);
    for (const char *const *word = given->words; done && word && word[0]; word += 2) {
        done = word[1] ? set_from_text(world, task, word[0], word[1], error)
                       : FAIL(error, LOAM_ERROR_ARGUMENT, "%s has no value", word[0]);
    }
    return done;
}

bool lm_command_from_edit(loam_world *world, const loam_edit *given, edit_command *task, loam_error *error)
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
    lm_command_init(task, used, full.terrain);
    task->target = full.target;
    if (set_parameters(world, &full, task, error) && lm_command_finish(world, task, full.in_world, error)) {
        return true;
    }
    lm_command_release(world, task);
    lm_error_prefix(error, "%s", used->about.name);
    return false;
}

bool lm_command_check_hit(const edit_command *task, loam_error *error)
{
    return task->samples > 0 ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "%s: the target misses the terrain, or lies between its samples",
                task->tool->about.name);
}

bool lm_command_settle(draft *edit, edit_command *task, loam_error *error)
{
    const terrain *land = lm_world_find(edit->world, task->terrain, error);
    const loam_fields *table = task->tool->about.fields;
    bool done = land && lm_command_find_footing(edit, land, task, error);
    for (const loam_field *field = table->fields; done && field < table->fields + table->count; field++) {
        double *height = field->role == LOAM_ROLE_HEIGHT ? (double *)(task->desc + field->offset) : NULL;
        if (height && isnan(*height) && task->is_in_volume) {
            *height = lm_command_middle_height(task);
        } else if (height && isnan(*height)) {
            done =
                lm_draft_height(edit, land, rect_centre(lm_target_bounds(&task->target, &land->grid)), height, error);
        }
    }
    return done;
}

// Terrain-local, with room for the margins of voxel tools. On a torus an order may reach any chunk by some copy.
static loam_rect script_reach(const edit_command *task, const terrain *land)
{
    const grid *shape = &land->grid;
    const double margin = (task->is_in_volume ? 32 : 1) * MAX(shape->cell.x, shape->cell.z);
    return shape->domain == LOAM_DOMAIN_TORUS ? EVERYWHERE : rect_widened(reach_of(task, shape), margin);
}

static bool run_script(draft *edit, const edit_script *script, const loam_rect *area, loam_error *error)
{
    bool done = true;
    for (byte_reader commands = {script->commands.bytes, script->commands.bytes + script->commands.size};
         done && bytes_left(&commands) > 0;) {
        edit_command task;
        lm_command_unpack(&commands, &task);
        const terrain *land = lm_world_find(edit->world, task.terrain, error);
        const loam_rect reach = land ? script_reach(&task, land) : EMPTY_RECT;
        done = land && ((area && !rect_meets(area, &reach)) || lm_command_run(edit, &task, error));
    }
    return done;
}

static bool add_to_script(edit_script *script, const edit_command *task, const terrain *land, loam_error *error)
{
    const loam_allocator *allocator = &land->world->desc.allocator;
    const loam_fields *table = task->tool->about.fields;
    size_t size = script->commands.size;
    for (const loam_field *field = table->fields; field < table->fields + table->count; field++) {
        size += is_list(field) ? lm_list_bytes(field, task->desc + field->offset).size : 0;
    }
    script->reach = rect_union(script->run ? script->reach : EMPTY_RECT, script_reach(task, land));
    script->run = run_script;
    script->is_too_long = script->is_too_long || size > LONGEST_SCRIPT;
    if (script->is_too_long) {
        lm_release(allocator, script->commands.bytes);
        script->commands = (byte_buffer){0};
    }
    return script->is_too_long || lm_command_pack(allocator, task, true, &script->commands, error);
}

bool lm_command_run(draft *edit, const edit_command *task, loam_error *error)
{
    edit_command settled = *task;
    terrain *land = lm_world_find(edit->world, task->terrain, error);
    if (!land || !lm_command_settle(edit, &settled, error) || !add_to_script(&edit->script, &settled, land, error)) {
        return false;
    }
    const tool_call call = {edit, land, target_on_grid(&settled, &land->grid), settled.desc,
                            lm_window_of(&land->grid, reach_of(task, &land->grid))};
    const bool misses = !task->is_in_volume && (call.window.width == 0 || call.window.depth == 0);
    if (misses || task->tool->run[land->kind->id](&call, error)) {
        lm_world_reclaim_and_wait(edit->world);
        return true;
    }
    lm_error_prefix(error, "%s", task->tool->about.name);
    return false;
}

bool loam_apply(loam_world *world, const loam_edit *given, loam_error *error)
{
    edit_command task;
    if (!lm_command_from_edit(world, given, &task, error)) {
        return false;
    }
    draft edit;
    const bool done = lm_command_check_hit(&task, error) && lm_draft_begin(&edit, world, error) &&
                      lm_draft_end(&edit, lm_command_run(&edit, &task, error), error);
    lm_command_release(world, &task);
    return done;
}
