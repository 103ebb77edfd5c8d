// The open tool: its settings, its target, and applying it.
#include "editor.h"

#include "vectors.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_STAMP = 513
};

#define TARGET_FIELD(member, count, least, most)                                                                       \
    .name = #member, LOAM_FIELD_NUMBER, count, offsetof(target_values, member), least, most, .unit = "m"

static const loam_field fields[] = {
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

const loam_fields *target_fields(void)
{
    static const loam_fields table = {fields, COUNT_OF(fields), sizeof(target_values), false};
    return &table;
}

int32_t bench_list_tools(const editor *ed, const loam_tool *tools[MOST_TOOLS])
{
    const loam_kind kind = editor_selected_info(ed).kind;
    int32_t count = 0;
    for (int32_t rank = 0; rank < 3; rank++) {
        for (int32_t i = 0; i < MOST_TOOLS && loam_tool_at(i); i++) {
            const loam_tool *tool = loam_tool_at(i);
            const char *match = strcasestr(tool->name, ed->search);
            const int32_t own_rank = match ? match != tool->name : strcasestr(tool->help, ed->search) ? 2 : -1;
            if (own_rank == rank && (tool->kinds >> kind & 1)) {
                tools[count++] = tool;
            }
        }
    }
    return count;
}

static form *settings_of(workbench *bench, const loam_tool *tool)
{
    int32_t index = 0;
    while (loam_tool_at(index) != tool) {
        index++;
    }
    form *settings = &bench->forms[index];
    void *defaults = settings->table ? NULL : malloc(tool->fields->struct_size);
    if (defaults) {
        loam_tool_init(tool->name, defaults, tool->fields->struct_size);
        form_init(settings, tool->fields, defaults);
        free(defaults);
    }
    return settings->table ? settings : NULL;
}

void bench_open(editor *ed, const loam_tool *tool)
{
    workbench *bench = &ed->bench;
    form *settings = editor_is_busy(ed) || !ed->selected.id ? NULL : settings_of(bench, tool);
    if (settings) {
        editor_show(ed, PAGE_TOOL);
        bench->point_count = bench->tool == tool ? bench->point_count : 0;
        bench->tool = tool;
        bench->settings = settings;
        bench->shape =
            tool->targets >> bench->shape & 1 ? bench->shape : (loam_target_shape)(31 - __builtin_clz(tool->targets));
        ed->search[0] = '\0';
        // A ball of a hill's size would swallow the view, so the two ways to work each keep their own radius.
        if (bench->is_in_volume != (tool->is_in_volume || editor_selected_info(ed).kind == LOAM_KIND_VOXEL)) {
            const double radius = form_number(&bench->target, "radius");
            form_print(&bench->target, "radius", "%g", bench->other_radius);
            bench->other_radius = radius;
            bench->is_in_volume = !bench->is_in_volume;
        }
    }
}

void bench_reset_target(editor *ed)
{
    const loam_terrain_info info = editor_selected_info(ed);
    const double side = info.size.x > 0 ? fmin(info.size.x, info.size.z) : 1024 * info.cell.x;
    const loam_vec2 centre = {info.corner.x + info.size.x / 2, info.corner.z + info.size.z / 2};
    const target_values target = {.from = {centre.x - side / 8, centre.z - side / 8},
                                  .to = {centre.x + side / 8, centre.z + side / 8},
                                  .centre = centre,
                                  .radius = clamp(round(side / 16), 4 * info.cell.x, 32 * info.cell.x),
                                  .feather = NAN,
                                  .height = NAN,
                                  .heights = {NAN, NAN}};
    ed->bench.is_in_volume = false;
    ed->bench.other_radius = fmax(3, 3 * info.cell_y);
    form_load(&ed->bench.target, &target, false);
    ed->bench.point_count = 0;
}

const loam_field *bench_list(const workbench *bench, loam_field_type type)
{
    for (int32_t i = 0; bench->tool && i < bench->tool->fields->count; i++) {
        if (bench->tool->fields->fields[i].type == type) {
            return &bench->tool->fields->fields[i];
        }
    }
    return NULL;
}

// A path is its own target.
static loam_target_shape shape_of(const workbench *bench)
{
    return bench_list(bench, LOAM_FIELD_POINTS) ? LOAM_TARGET_WHOLE : bench->shape;
}

const char *const *bench_target_keys(const workbench *bench)
{
    static const char *const keys[][3][5] = {
        {{NULL}, {"from", "to", "feather"}, {"radius", "feather", "centre"}},
        {{NULL}, {"from", "to", "heights", "feather"}, {"radius", "feather", "centre", "height"}}};
    return keys[bench->is_in_volume][shape_of(bench)];
}

static loam_target target_of(const workbench *bench)
{
    const target_values *typed = bench->target.values;
    if (shape_of(bench) == LOAM_TARGET_WHOLE) {
        return loam_whole();
    }
    loam_target target = loam_ball((loam_vec3){typed->centre.x, typed->height, typed->centre.z}, typed->radius);
    if (bench->shape == LOAM_TARGET_RECT) {
        target = loam_rectangle(fmin(typed->from.x, typed->to.x), fmin(typed->from.z, typed->to.z),
                                fmax(typed->from.x, typed->to.x), fmax(typed->from.z, typed->to.z));
        target.bottom = isnan(typed->heights[0]) ? target.bottom : typed->heights[0];
        target.top = isnan(typed->heights[1]) ? target.top : typed->heights[1];
    }
    target.feather = typed->feather;
    return target;
}

loam_edit bench_edit(editor *ed)
{
    workbench *bench = &ed->bench;
    return loam_edit_of(ed->selected, bench->tool->name, target_of(bench), bench->settings->values);
}

static void attach_lists(workbench *bench)
{
    char *desc = bench->settings->values;
    const loam_field *points = bench_list(bench, LOAM_FIELD_POINTS), *grid = bench_list(bench, LOAM_FIELD_FLOATS);
    if (points) {
        *(loam_points *)(desc + points->offset) = (loam_points){bench->points, bench->point_count};
    }
    if (grid) {
        *(loam_floats *)(desc + grid->offset) =
            (loam_floats){bench->stamp, bench->stamp_samples.x * bench->stamp_samples.z};
    }
}

line bench_problem(editor *ed)
{
    workbench *bench = &ed->bench;
    const char *problem = form_problem(bench->settings);
    for (const char *const *key = bench_target_keys(bench); *key && !problem; key++) {
        const loam_error *found = &form_find(&bench->target, *key)->problem;
        problem = found->code != LOAM_OK ? found->message : NULL;
    }
    if (problem || editor_is_busy(ed)) {
        return line_of("%s", problem ? problem : "");
    }
    if (bench_list(bench, LOAM_FIELD_POINTS) && bench->point_count < 2) {
        return line_of("Click at least two points on the ground.");
    }
    if (bench_list(bench, LOAM_FIELD_FLOATS) && !bench->stamp) {
        return line_of("Choose a heightmap to press into the ground.");
    }
    // A batch checks an edit as a whole, and changes nothing until it is applied.
    attach_lists(bench);
    const loam_edit edit = bench_edit(ed);
    loam_error error;
    loam_batch *trial = loam_batch_create(ed->world, &error);
    const bool is_valid = trial && loam_batch_add(trial, &edit, &error);
    loam_batch_destroy(trial);
    return line_of("%s", is_valid ? "" : error.message);
}

bool bench_can_apply(editor *ed)
{
    return ed->page == PAGE_TOOL && !editor_is_busy(ed) && !bench_problem(ed).text[0];
}

static bool run_apply(void *context, loam_error *error)
{
    const loam_edit edit = bench_edit(context);
    return loam_apply(((editor *)context)->world, &edit, error);
}

void bench_apply(editor *ed)
{
    static const task applying = {"Applying the tool", run_apply, .is_undoable = true};
    if (bench_can_apply(ed) && editor_take_turn(ed)) {
        editor_start(ed, &applying);
    }
}

static bool read_stamp(workbench *bench, const loam_world *world, loam_terrain land, loam_error *error)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    loam_terrain_get_info(world, land, &info, NULL);
    loam_window window = {0, 0, info.samples.x, info.samples.z};
    int32_t level = 0;
    for (; window.width > LARGEST_STAMP || window.depth > LARGEST_STAMP; level++) {
        window = (loam_window){0, 0, window.width / 2 + 1, window.depth / 2 + 1};
    }
    const size_t count = (size_t)window.width * (size_t)window.depth;
    float *heights = malloc(count * sizeof *heights);
    *error = (loam_error){LOAM_ERROR_MEMORY, "out of memory"};
    if (!heights || !loam_read_samples(world, land, LOAM_CHANNEL_HEIGHT, level, window, heights, error)) {
        free(heights);
        return false;
    }
    // From 0 to 1, so that the tool's scale is the stamp's height in metres.
    for (size_t i = 0; i < count; i++) {
        heights[i] = (float)((heights[i] - info.low) / fmax(info.high - info.low, 1e-9));
    }
    free(bench->stamp);
    bench->stamp = heights;
    bench->stamp_samples = (loam_extent){window.width, window.depth};
    return true;
}

static bool run_load_stamp(void *context, loam_error *error)
{
    editor *ed = context;
    loam_world_desc host = ed->host;
    host.log = (loam_log){0};
    loam_world *world = loam_world_create(&host, error);
    const loam_terrain land = world ? loam_import(world, ed->task_path.text, NULL, error) : (loam_terrain){0};
    const bool done = land.id != 0 && read_stamp(&ed->bench, world, land, error);
    loam_world_destroy(world);
    return done;
}

static void finish_load_stamp(editor *ed, bool succeeded)
{
    workbench *bench = &ed->bench;
    if (succeeded) {
        form_print(bench->settings, "samples", "%d, %d", bench->stamp_samples.x, bench->stamp_samples.z);
        if (form_number(bench->settings, "scale") == 1) {
            form_print(bench->settings, "scale", "%.3g", form_number(&bench->target, "radius") / 2);
        }
    }
}

void bench_load_stamp(editor *ed)
{
    static const task loading = {.title = "Reading the heightmap", .run = run_load_stamp, .finish = finish_load_stamp};
    editor_start(ed, &loading);
}

static void scale_field(editor *ed, form *sheet, const char *key, double notches)
{
    const form_entry *entry = form_find(sheet, key);
    if (entry && ed->page == PAGE_TOOL && !editor_is_busy(ed) && ed->bench.drag.kind == DRAG_NONE) {
        const double before = form_number(sheet, key);
        const double after =
            clamp((before == 0 ? 0.01 : before) * pow(1.2, notches), entry->field->min, entry->field->max);
        form_print(sheet, key, "%g", strtod(line_of("%.3g", after).text, NULL));
    }
}

void bench_scale_radius(editor *ed, double notches)
{
    scale_field(ed, &ed->bench.target, "radius", notches);
}

const char *bench_strength_key(const workbench *bench)
{
    static const char *const keys[] = {"strength", "amount", "amplitude", "scale"};
    for (int32_t i = 0; i < COUNT_OF(keys) && bench->settings; i++) {
        if (form_find(bench->settings, keys[i])) {
            return keys[i];
        }
    }
    return NULL;
}

void bench_scale_strength(editor *ed, double notches)
{
    const char *key = bench_strength_key(&ed->bench);
    if (key) {
        scale_field(ed, ed->bench.settings, key, notches);
    }
}
