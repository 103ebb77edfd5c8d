#include "ui/panel/panel.h"

#include "ui/panel/file_pages.h"
#include "ui/panel/properties_page.h"
#include "ui/panel/terrain_page.h"
#include "ui/panel/tool_page.h"
#include "ui/widgets/widgets.h"

#include <math.h>
#include <stdlib.h>

/// The height of the list of terrains, in rows. The half row shows that the list scrolls.
#define MOST_ROWS 4.5f

static void show_terrain_rows(selection_state *selection)
{
    const open_document *document = selection->document;
    const int32_t count = loam_terrain_list(document->world, NULL, 0);
    loam_terrain *terrains = calloc((size_t)count + 1, sizeof *terrains);
    if (terrains && count > 0) {
        loam_terrain_list(document->world, terrains, count);
        ui_begin_scroll("terrains", fminf((float)count, MOST_ROWS) * ui_row_height() - 4);
        for (int32_t i = 0; i < count; i++) {
            if (ui_row(document_terrain_label(document, terrains[i]).text, NULL,
                       terrains[i].id == selection->terrain.id)) {
                selection_select(selection, terrains[i]);
            }
        }
        ui_end_scroll();
    }
    free(terrains);
}

static void show_terrains(selection_state *selection, const window_layout *layout)
{
    ui_label(UI_PLAIN, "");
    ui_beside(8);
    const bool is_open = ui_begin_node("Terrains", !layout_is_cramped(layout));
    ui_beside(layout->panel_size.x - 14 - 172);
    if (ui_tab("Generate…", selection->page == PAGE_GENERATE, 90)) {
        selection_show_page(selection, PAGE_GENERATE);
    }
    ui_beside(0);
    if (ui_tab("Import…", selection->page == PAGE_IMPORT, 74)) {
        selection_show_page(selection, PAGE_IMPORT);
    }
    if (is_open) {
        show_terrain_rows(selection);
        ui_end_node();
    }
}

static void show_page(side_panel *panel)
{
    switch (panel->selection->page) {
    case PAGE_TERRAIN:
        terrain_page_show(panel->selection, panel->tool, panel->layout, panel->ui);
        break;
    case PAGE_PROPERTIES:
        properties_page_show(panel->properties, panel->prompt);
        break;
    case PAGE_TOOL:
        tool_page_show(panel->tool, panel->prompt);
        break;
    case PAGE_GENERATE:
        generate_page_show(panel->generator, &panel->preview, panel->layout);
        break;
    case PAGE_IMPORT:
        import_page_show(panel->importer, panel->prompt, panel->ui->is_in_browser);
        break;
    case PAGE_EXPORT:
        export_page_show(panel->exporter, panel->prompt, panel->ui->is_in_browser);
        break;
    }
}

void panel_show(side_panel *panel, bool is_dimmed)
{
    const window_layout *layout = panel->layout;
    ui_begin_box("panel", UI_PANEL, layout->panel_corner, (ui_point){0, 0}, layout->panel_size);
    ui_begin_disabled(tasks_are_busy(panel->tasks), is_dimmed);
    if (!layout_is_cramped(layout) || panel->selection->page == PAGE_TERRAIN || !panel->selection->terrain.id) {
        show_terrains(panel->selection, layout);
        ui_rule();
    }
    show_page(panel);
    ui_end_disabled();
    ui_end_box();
}
