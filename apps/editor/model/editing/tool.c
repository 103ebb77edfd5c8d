#include "model/editing/tool.h"

#include "model/common/array.h"
#include "model/common/vectors.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define TARGET_FIELD(member, count, least, most)                                                                       \
    .name = #member, LOAM_FIELD_NUMBER, count, offsetof(target_values, member), least, most, .unit = "m"

static const loam_field target_fields[] = {
    {TARGET_FIELD(from, 2, -1e10, 1e10), .help = "One corner: x and z on the terrain"},
    {TARGET_FIELD(to, 2, -1e10, 1e10), .help = "The opposite corner"},
    {TARGET_FIELD(centre, 2, -1e10, 1e10), .help = "Where Apply puts the brush: x and z on the terrain"},
    {TARGET_FIELD(radius, 1, 0.01, 1e5), .help = "Nothing changes beyond it"},
    {TARGET_FIELD(feather, 1, 0, 1e5), .optional = true,
     .help = "How far the effect fades, outside a rectangle or inside a brush's rim"},
    {TARGET_FIELD(height, 1, -1e10, 1e10), .optional = true,
     .help = "Of the brush's centre; auto puts it on the ground"},
    {TARGET_FIELD(heights, 2, -1e10, 1e10), .optional = true, .help = "The box's bottom and top; auto for none"},
};

bool tool_init(tool_state *tool)
{
    static const loam_fields table = {target_fields, COUNT_OF(target_fields), sizeof(target_values), false};
    tool->shape = LOAM_TARGET_BRUSH;
    return form_init(&tool->target, &table, &(target_values){0});
}

void tool_free(tool_state *tool)
{
    form_free(&tool->target);
    for (int32_t i = 0; i < MOST_TOOLS; i++) {
        form_free(&tool->forms[i]);
    }
    stamp_free(&tool->stamp);
}

// 0 if the tool's name starts with the search, 1 if the name contains it, 2 if only the help does, and otherwise -1.
static int32_t match_rank(const loam_tool *candidate, const char *search)
{
    const char *match = strcasestr(candidate->name, search);
    return match ? match != candidate->name : strcasestr(candidate->help, search) ? 2 : -1;
}

int32_t tool_list_matches(const tool_state *tool, const loam_tool *matches[MOST_TOOLS])
{
    const loam_kind kind = selection_info(tool->selection).kind;
    int32_t count = 0;
    for (int32_t rank = 0; rank < 3; rank++) {
        for (int32_t i = 0; i < MOST_TOOLS && loam_tool_at(i); i++) {
            const loam_tool *candidate = loam_tool_at(i);
            if (match_rank(candidate, tool->search) == rank && (candidate->kinds >> kind & 1)) {
                matches[count++] = candidate;
            }
        }
    }
    return count;
}

// Makes the form on first use. Returns NULL if memory runs out.
static form *settings_of(tool_state *tool, const loam_tool *wanted)
{
    int32_t index = 0;
    while (loam_tool_at(index) != wanted) {
        index++;
        assert(index < MOST_TOOLS);
    }
    form *settings = &tool->forms[index];
    void *defaults = settings->table ? NULL : malloc(wanted->fields->struct_size);
    if (defaults) {
        loam_tool_init(wanted->name, defaults, wanted->fields->struct_size);
        form_init(settings, wanted->fields, defaults);
        free(defaults);
    }
    return settings->table ? settings : NULL;
}

// Surface tools and 3D tools each keep their own radius, because a ball the size of a hill would swallow the view.
static void set_in_volume(tool_state *tool, bool is_in_volume)
{
    if (tool->is_in_volume != is_in_volume) {
        const double radius = form_number(&tool->target, "radius");
        form_print(&tool->target, "radius", "%g", tool->other_radius);
        tool->other_radius = radius;
        tool->is_in_volume = is_in_volume;
    }
}

void tool_open(tool_state *tool, const loam_tool *wanted)
{
    form *settings = tasks_are_busy(tool->tasks) || !tool->selection->terrain.id ? NULL : settings_of(tool, wanted);
    if (!settings) {
        return;
    }
    selection_show_page(tool->selection, PAGE_TOOL);
    tool->point_count = tool->current == wanted ? tool->point_count : 0;
    tool->current = wanted;
    tool->settings = settings;
    // If the tool does not support the present shape, take the last shape that it does: the brush, for most tools.
    assert(wanted->targets != 0);
    if (!(wanted->targets >> tool->shape & 1)) {
        tool->shape = (loam_target_shape)(31 - __builtin_clz(wanted->targets));
    }
    tool->search[0] = '\0';
    set_in_volume(tool, wanted->is_in_volume || selection_info(tool->selection).kind == LOAM_KIND_VOXEL);
}

void tool_reset_target(tool_state *tool)
{
    const loam_terrain_info info = selection_info(tool->selection);
    const double side = info.size.x > 0 ? fmin(info.size.x, info.size.z) : 1024 * info.cell.x;
    const loam_vec2 centre = {info.corner.x + info.size.x / 2, info.corner.z + info.size.z / 2};
    const target_values target = {.from = {centre.x - side / 8, centre.z - side / 8},
                                  .to = {centre.x + side / 8, centre.z + side / 8},
                                  .centre = centre,
                                  .radius = clamp(round(side / 16), 4 * info.cell.x, 32 * info.cell.x),
                                  .feather = NAN,
                                  .height = NAN,
                                  .heights = {NAN, NAN}};
    tool->is_in_volume = false;
    tool->other_radius = fmax(3, 3 * info.cell_y);
    form_load(&tool->target, &target, false);
    tool->point_count = 0;
}

// The current tool's first field of this type, or NULL.
static const loam_field *find_field(const tool_state *tool, loam_field_type type)
{
    for (int32_t i = 0; tool->current && i < tool->current->fields->count; i++) {
        if (tool->current->fields->fields[i].type == type) {
            return &tool->current->fields->fields[i];
        }
    }
    return NULL;
}

bool tool_takes_path(const tool_state *tool)
{
    return find_field(tool, LOAM_FIELD_POINTS) != NULL;
}

bool tool_takes_stamp(const tool_state *tool)
{
    return find_field(tool, LOAM_FIELD_FLOATS) != NULL;
}

// A path says by itself where the tool works, so its target is the whole terrain.
static loam_target_shape shape_of(const tool_state *tool)
{
    return tool_takes_path(tool) ? LOAM_TARGET_WHOLE : tool->shape;
}

const char *const *tool_target_keys(const tool_state *tool)
{
    static const char *const keys[][3][5] = {
        {{NULL}, {"from", "to", "feather"}, {"radius", "feather", "centre"}},
        {{NULL}, {"from", "to", "heights", "feather"}, {"radius", "feather", "centre", "height"}}};
    return keys[tool->is_in_volume][shape_of(tool)];
}

static loam_target target_of(const tool_state *tool)
{
    const target_values *typed = tool->target.values;
    if (shape_of(tool) == LOAM_TARGET_WHOLE) {
        return loam_whole();
    }
    loam_target target = loam_ball((loam_vec3){typed->centre.x, typed->height, typed->centre.z}, typed->radius);
    if (tool->shape == LOAM_TARGET_RECT) {
        target = loam_rectangle(fmin(typed->from.x, typed->to.x), fmin(typed->from.z, typed->to.z),
                                fmax(typed->from.x, typed->to.x), fmax(typed->from.z, typed->to.z));
        target.bottom = isnan(typed->heights[0]) ? target.bottom : typed->heights[0];
        target.top = isnan(typed->heights[1]) ? target.top : typed->heights[1];
    }
    target.feather = typed->feather;
    return target;
}

loam_edit tool_edit(const tool_state *tool)
{
    assert(tool->current && tool->settings);
    return loam_edit_of(tool->selection->terrain, tool->current->name, target_of(tool), tool->settings->values);
}

// A form has no entries for lists, so this points the settings at the path and the stamp.
static void attach_lists(tool_state *tool)
{
    char *desc = tool->settings->values;
    const loam_field *points = find_field(tool, LOAM_FIELD_POINTS), *grid = find_field(tool, LOAM_FIELD_FLOATS);
    if (points) {
        *(loam_points *)(desc + points->offset) = (loam_points){tool->points, tool->point_count};
    }
    if (grid) {
        *(loam_floats *)(desc + grid->offset) =
            (loam_floats){tool->stamp.heights, tool->stamp.samples.x * tool->stamp.samples.z};
    }
}

text_line tool_problem(tool_state *tool)
{
    const char *problem = form_problem(tool->settings);
    for (const char *const *key = tool_target_keys(tool); *key && !problem; key++) {
        const loam_error *found = &form_find(&tool->target, *key)->problem;
        problem = found->code != LOAM_OK ? found->message : NULL;
    }
    if (problem || tasks_are_busy(tool->tasks)) {
        return format_line("%s", problem ? problem : "");
    }
    if (tool_takes_path(tool) && tool->point_count < 2) {
        return format_line("Click at least two points on the ground.");
    }
    if (tool_takes_stamp(tool) && !tool->stamp.heights) {
        return format_line("Choose a heightmap to press into the ground.");
    }
    // Adding the edit to a batch checks its settings together, and changes nothing as the batch is never applied.
    attach_lists(tool);
    const loam_edit edit = tool_edit(tool);
    loam_error error;
    loam_batch *trial = loam_batch_create(tool->document->world, &error);
    const bool is_valid = trial && loam_batch_add(trial, &edit, &error);
    loam_batch_destroy(trial);
    return format_line("%s", is_valid ? "" : error.message);
}

bool tool_can_apply(tool_state *tool)
{
    return tool->selection->page == PAGE_TOOL && !tasks_are_busy(tool->tasks) && !tool_problem(tool).text[0];
}

static bool run_apply(void *context, loam_error *error)
{
    const tool_state *tool = context;
    const loam_edit edit = tool_edit(tool);
    return loam_apply(tool->document->world, &edit, error);
}

void tool_apply(tool_state *tool)
{
    static const task apply_task = {"Applying the tool", run_apply, .is_undoable = true};
    if (tool_can_apply(tool) && tasks_claim_world(tool->tasks)) {
        tasks_start(tool->tasks, &apply_task, tool);
    }
}

static bool run_load_stamp(void *context, loam_error *error)
{
    tool_state *tool = context;
    return stamp_read(&tool->stamp, &tool->document->host, tool->stamp_path.text, error);
}

static void finish_load_stamp(void *context, bool succeeded)
{
    tool_state *tool = context;
    if (succeeded) {
        form_print(tool->settings, "samples", "%d, %d", tool->stamp.samples.x, tool->stamp.samples.z);
        // At the default scale the stamp would be only a metre high.
        if (form_number(tool->settings, "scale") == 1) {
            form_print(tool->settings, "scale", "%.3g", form_number(&tool->target, "radius") / 2);
        }
    }
}

void tool_load_stamp(tool_state *tool, const char *path)
{
    static const task load_task = {
        .title = "Reading the heightmap", .run = run_load_stamp, .finish = finish_load_stamp};
    tool->stamp_path = format_line("%s", path);
    tasks_start(tool->tasks, &load_task, tool);
}

const char *tool_strength_key(const tool_state *tool)
{
    static const char *const keys[] = {"strength", "amount", "amplitude", "scale"};
    for (int32_t i = 0; i < COUNT_OF(keys) && tool->settings; i++) {
        if (form_find(tool->settings, keys[i])) {
            return keys[i];
        }
    }
    return NULL;
}

static void scale_field(const tool_state *tool, form *sheet, const char *key, double notches)
{
    const form_entry *entry = form_find(sheet, key);
    if (entry && tool->selection->page == PAGE_TOOL && !tasks_are_busy(tool->tasks) && tool->drag->kind == DRAG_NONE) {
        const double before = form_number(sheet, key);
        const double after =
            clamp((before == 0 ? 0.01 : before) * pow(1.2, notches), entry->field->min, entry->field->max);
        form_print(sheet, key, "%g", strtod(format_line("%.3g", after).text, NULL));
    }
}

void tool_scale_radius(tool_state *tool, double notches)
{
    scale_field(tool, &tool->target, "radius", notches);
}

void tool_scale_strength(tool_state *tool, double notches)
{
    const char *key = tool_strength_key(tool);
    if (key) {
        scale_field(tool, tool->settings, key, notches);
    }
}
