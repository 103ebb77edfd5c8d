#include "ui/panel/properties_page.h"

#include "model/common/array.h"
#include "ui/panel/form_page.h"
#include "ui/panel/form_view.h"
#include "ui/widgets/widgets.h"

#include <assert.h>

static void show_heightfield_grid(properties_state *properties)
{
    const loam_domain domain = selection_info(properties->selection).domain;
    const char *const keys[] = {"spacing", domain == LOAM_DOMAIN_BOUNDED ? "samples" : NULL, "chunks", NULL};
    const char *changed = domain == LOAM_DOMAIN_ENDLESS ? NULL : form_view_keys(&properties->grid, keys);
    if (changed) {
        properties_link_counts(properties, changed);
    }
}

// A volume's grid is only shown. It cannot be changed, because the generated density depends on it.
static void show_voxel_grid(properties_state *properties)
{
    const loam_terrain_info info = selection_info(properties->selection);
    const int32_t side = info.chunk_cells;
    const text_line counts = format_line(": %d × %d × %d samples, in %d × %d × %d chunks", info.samples.x,
                                         info.samples_y, info.samples.z, (info.samples.x + side - 2) / side,
                                         (info.samples_y + side - 2) / side, (info.samples.z + side - 2) / side);
    ui_paragraph(UI_QUIET, format_line("Voxels of %g m, %d to a chunk's side%s.", info.cell_y, side,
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

static const struct {
    void (*show_grid)(properties_state *properties);
    const char *foremost[8]; ///< The sections that come first, in this order.
    const char *hidden[6];   ///< The sections that mean nothing for the kind.
} kinds[] = {
    [LOAM_KIND_HEIGHTFIELD] = {show_heightfield_grid,
                               {"look", "materials", "grass", "scatter", "water", "light", "physics"},
                               {NULL}},
    [LOAM_KIND_VOXEL] = {show_voxel_grid,
                         {"look", "materials", "water", "light", "physics"},
                         {"grass", "scatter", "georeference", "banding", "colormap"}},
};

void properties_page_show(properties_state *properties, prompt_state *prompt)
{
    const loam_kind kind = selection_info(properties->selection).kind;
    assert((int32_t)kind < COUNT_OF(kinds));
    const char *const *foremost = kinds[kind].foremost;
    form *sheet = &properties->settings;
    const text_line problem = form_page_problem(properties_problem(properties));
    form_page_show_heading(properties->selection, "Properties");
    form_page_begin_fields("properties", problem.text);
    // A form has no entry for a struct, so this first loop shows only the plain fields of the top level.
    const loam_field *end = sheet->table->fields + sheet->table->count;
    for (const loam_field *field = sheet->table->fields; field < end; field++) {
        form_view_keys(sheet, (const char *[]){field->name, NULL});
    }
    kinds[kind].show_grid(properties);
    ui_gap();
    for (const char *const *name = foremost; *name; name++) {
        show_section(sheet, loam_fields_find(sheet->table, *name));
    }
    for (const loam_field *field = sheet->table->fields; field < end; field++) {
        if (field->type == LOAM_FIELD_STRUCT && !is_listed(field->name, foremost) &&
            !is_listed(field->name, kinds[kind].hidden)) {
            show_section(sheet, field);
        }
    }
    if (form_page_end_fields(problem.text, "Apply", properties_can_apply(properties))) {
        properties_apply(properties);
    }
    if (sheet->wants_file) {
        sheet->wants_file = false;
        prompt_ask(prompt, QUESTION_ASSET);
    }
}
