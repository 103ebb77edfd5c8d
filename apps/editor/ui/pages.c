// The panel's pages that are forms: a heading, the fields, and one button that acts on them.
#include "screen.h"

#include <math.h>
#include <string.h>

static void begin_page(editor *ed, const char *title)
{
    const float right = ui_indent() + ui_room();
    ui_heading(title);
    if (ed->selected.id) {
        ui_beside(right - 56);
        if (ui_tab("Back", false, 56)) {
            editor_select(ed, ed->selected);
        }
    }
}

// The fields scroll, so that the button and the reason for which it is grey stay in sight.
static void begin_fields(const char *id, const char *problem)
{
    ui_begin_scroll(id, -ui_button_height() - 2 - (problem && problem[0] ? ui_paragraph_height(problem) + 6 : 0));
}

static bool end_fields(const char *problem, const char *action, bool is_enabled)
{
    ui_end_scroll();
    if (problem && problem[0]) {
        ui_paragraph(UI_WARNING, title_of(problem).text);
    }
    return ui_button(action, UI_ACCENT, -1, is_enabled);
}

static void show_target(editor *ed)
{
    static const char *const shapes[] = {"Whole", "Rectangle", "Brush"};
    workbench *bench = &ed->bench;
    const float third = (ui_room() - 16) / 3;
    for (int32_t shape = 0, shown = 0; shape < COUNT_OF(shapes); shape++) {
        if (!(bench->tool->targets >> shape & 1)) {
            continue;
        }
        if (shown++) {
            ui_beside(0);
        }
        if (ui_tab(shape == LOAM_TARGET_RECT && bench->is_in_volume ? "Box" : shapes[shape],
                   bench->shape == (loam_target_shape)shape, third)) {
            bench->shape = (loam_target_shape)shape;
        }
    }
    form_view_keys(&bench->target, bench_target_keys(bench));
}

static void show_points(workbench *bench)
{
    ui_label(UI_PLAIN, line_of("%d point%s", bench->point_count, bench->point_count == 1 ? "" : "s").text);
    ui_beside(118);
    if (ui_button("Clear", UI_PLAIN, -1, bench->point_count > 0)) {
        bench->point_count = 0;
    }
}

static void show_tool(editor *ed)
{
    workbench *bench = &ed->bench;
    const line problem = bench_problem(ed);
    begin_page(ed, title_of(bench->tool->name).text);
    begin_fields(bench->tool->name, problem.text);
    ui_paragraph(UI_QUIET, line_of("%s.", bench->tool->help).text);
    ui_gap();
    if (bench_list(bench, LOAM_FIELD_POINTS)) {
        show_points(bench);
    } else {
        show_target(ed);
    }
    ui_gap();
    ui_rule();
    ui_gap();
    const bool has_grid = bench_list(bench, LOAM_FIELD_FLOATS) != NULL;
    if (has_grid && ui_button(bench->stamp ? "Choose another heightmap…" : "Choose a heightmap…", UI_PLAIN, -1, true)) {
        editor_ask(ed, QUESTION_STAMP);
    }
    ui_push_id("tool");
    form_view_rest(bench->settings, "", has_grid ? (const char *[]){"samples", "centre", NULL} : NULL);
    ui_pop_id();
    if (end_fields(problem.text, "Apply", !problem.text[0])) {
        bench_apply(ed);
    }
}

static void show_heightfield_grid(editor *ed)
{
    const loam_domain domain = editor_selected_info(ed).domain;
    const char *const keys[] = {"spacing", domain == LOAM_DOMAIN_BOUNDED ? "samples" : NULL, "chunks", NULL};
    const char *changed = domain == LOAM_DOMAIN_ENDLESS ? NULL : form_view_keys(&ed->grid, keys);
    if (changed) {
        properties_link_counts(ed, changed);
    }
}

// A volume's lattice is part of its fill, and so cannot change.
static void show_voxel_grid(editor *ed)
{
    const loam_terrain_info info = editor_selected_info(ed);
    const int32_t side = info.chunk_cells;
    const line counts = line_of(": %d × %d × %d samples, in %d × %d × %d chunks", info.samples.x, info.samples_y,
                                info.samples.z, (info.samples.x + side - 2) / side, (info.samples_y + side - 2) / side,
                                (info.samples.z + side - 2) / side);
    ui_paragraph(UI_QUIET, line_of("Voxels of %g m, %d to a chunk's side%s.", info.cell_y, side,
                                   info.domain == LOAM_DOMAIN_ENDLESS ? ", without end" : counts.text)
                               .text);
}

static void show_section(form *sheet, const loam_field *field)
{
    const bool is_open = ui_section(title_of(field->name).text);
    ui_tooltip(field->help);
    if (is_open) {
        form_view_rest(sheet, field->name, NULL);
    }
}

static void show_properties(editor *ed)
{
    static const struct {
        void (*show_grid)(editor *);
        const char *foremost[8], *absent[6];
    } kinds[] = {
        [LOAM_KIND_HEIGHTFIELD] = {show_heightfield_grid,
                                   {"look", "materials", "grass", "scatter", "water", "light", "physics"},
                                   {NULL}},
        [LOAM_KIND_VOXEL] = {show_voxel_grid,
                             {"look", "materials", "water", "light", "physics"},
                             {"grass", "scatter", "georeference", "banding", "colormap"}},
    };
    const loam_kind kind = editor_selected_info(ed).kind;
    const char *const *foremost = kinds[kind].foremost;
    form *sheet = &ed->properties;
    const char *problem = properties_problem(ed);
    const line kept = line_of("%s", problem ? problem : "");
    begin_page(ed, "Properties");
    begin_fields("properties", kept.text);
    const loam_field *end = sheet->table->fields + sheet->table->count;
    for (const loam_field *field = sheet->table->fields; field < end; field++) {
        form_view_keys(sheet, (const char *[]){field->name, NULL});
    }
    kinds[kind].show_grid(ed);
    ui_gap();
    for (const char *const *name = foremost; *name; name++) {
        show_section(sheet, loam_fields_find(sheet->table, *name));
    }
    for (const loam_field *field = sheet->table->fields; field < end; field++) {
        if (field->type == LOAM_FIELD_STRUCT && !is_listed(field->name, foremost) &&
            !is_listed(field->name, kinds[kind].absent)) {
            show_section(sheet, field);
        }
    }
    if (end_fields(kept.text, "Apply", properties_can_apply(ed))) {
        properties_apply(ed);
    }
    if (sheet->wants_file) {
        sheet->wants_file = false;
        editor_ask(ed, QUESTION_ASSET);
    }
}

static void show_preview(screen *view)
{
    const preview *map = &view->ed->preview;
    if (view->preview_version != map->version) {
        view->preview_version = map->version;
        view->preview_texture = ui_set_texture(view->preview_texture, map->pixels, PREVIEW_SIDE, PREVIEW_SIDE);
    }
    ui_image(view->preview_texture, fminf(fmaxf(view->panel_size.y - 534, 96), 220));
}

static void show_kinds(editor *ed)
{
    const float half = (ui_room() - 8) / 2;
    ed->generated_kind = ui_tab("Heightfield", ed->generated_kind == LOAM_KIND_HEIGHTFIELD, half)
                             ? LOAM_KIND_HEIGHTFIELD
                             : ed->generated_kind;
    ui_beside(0);
    ed->generated_kind =
        ui_tab("Voxels", ed->generated_kind == LOAM_KIND_VOXEL, half) ? LOAM_KIND_VOXEL : ed->generated_kind;
}

static void show_generator(screen *view)
{
    static const char *const foremost[][8] = {
        [LOAM_KIND_HEIGHTFIELD] = {"seed", "shape", "size", "height", "roughness", "ridges", "erosion"},
        [LOAM_KIND_VOXEL] = {"seed", "shape", "size", "cell", "endless"}};
    editor *ed = view->ed;
    begin_page(ed, "Generate a terrain");
    show_kinds(ed);
    const line problem = line_of("%s", creation_problem(ed) ? creation_problem(ed) : "");
    const char *const *keys = foremost[ed->generated_kind];
    const bool has_preview = ed->generated_kind == LOAM_KIND_HEIGHTFIELD;
    form *sheet = creation_form(ed);
    if (has_preview && !screen_is_cramped(view)) {
        show_preview(view);
    }
    begin_fields("generate", problem.text);
    if (has_preview && screen_is_cramped(view)) {
        show_preview(view);
    }
    if (ui_button("Another seed", UI_PLAIN, -1, true)) {
        form_print(sheet, "seed", "%u", (uint32_t)form_number(sheet, "seed") + 1);
    }
    form_view_keys(sheet, keys);
    if (ui_section("More")) {
        form_view_rest(sheet, "", keys);
    }
    if (end_fields(problem.text, "Generate", !problem.text[0])) {
        creation_generate(ed);
    }
}

static void show_importer(const screen *view)
{
    editor *ed = view->ed;
    const char *path = ed->import_path.text;
    const line problem = line_of("%s", form_problem(&ed->importer) ? form_problem(&ed->importer) : "");
    begin_page(ed, "Import a heightmap");
    begin_fields("import", problem.text);
    ui_paragraph(UI_QUIET, line_of("PNG, %sraw, .hgt, .asc or a terrain document. You can also drop one on the window.",
                                   view->is_in_browser ? "" : "TIFF, EXR, ")
                               .text);
    if (ui_name_button("##file", path[0] ? path_name(path) : "Choose a file…")) {
        editor_ask(ed, QUESTION_IMPORT);
    }
    form_view_rest(&ed->importer, "", (const char *[]){"local", NULL});
    if (end_fields(problem.text, "Import", path[0] && !problem.text[0])) {
        creation_import(ed);
    }
}

static void show_exporter(const screen *view)
{
    editor *ed = view->ed;
    const line problem = line_of("%s", form_problem(&ed->exporter) ? form_problem(&ed->exporter) : "");
    begin_page(ed, "Export");
    begin_fields("export", problem.text);
    ui_paragraph(UI_QUIET, line_of("The file's ending picks its form: .png, %s.r16 or .r32 for a map, .glb or .obj "
                                   "for a mesh, .csv for the trees, .json for a terrain document.",
                                   view->is_in_browser ? "" : ".exr, .tif, ")
                               .text);
    form_view_rest(&ed->exporter, "", NULL);
    if (end_fields(problem.text, "Export to…", !problem.text[0])) {
        editor_ask(ed, QUESTION_EXPORT);
    }
}

void pages_show(screen *view)
{
    switch (view->ed->page) {
    case PAGE_TOOL:
        show_tool(view->ed);
        break;
    case PAGE_PROPERTIES:
        show_properties(view->ed);
        break;
    case PAGE_IMPORT:
        show_importer(view);
        break;
    case PAGE_EXPORT:
        show_exporter(view);
        break;
    default:
        show_generator(view);
    }
}
