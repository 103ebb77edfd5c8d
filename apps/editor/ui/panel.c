// The side panel: the list of terrains, and the view of the selected one that is the same for every kind.
#include "screen.h"

#include <math.h>
#include <stdlib.h>

#define MOST_ROWS 4.5f

static void show_terrain_rows(editor *ed)
{
    const int32_t count = loam_terrain_list(ed->world, NULL, 0);
    loam_terrain *terrains = calloc((size_t)count + 1, sizeof *terrains);
    if (terrains && count > 0) {
        loam_terrain_list(ed->world, terrains, count);
        ui_begin_scroll("terrains", fminf((float)count, MOST_ROWS) * ui_row_height() - 4);
        for (int32_t i = 0; i < count; i++) {
            if (ui_row(editor_label(ed, terrains[i]).text, NULL, terrains[i].id == ed->selected.id)) {
                editor_select(ed, terrains[i]);
            }
        }
        ui_end_scroll();
    }
    free(terrains);
}

static void show_terrains(screen *view)
{
    editor *ed = view->ed;
    ui_label(UI_PLAIN, "");
    ui_beside(8);
    const bool is_open = ui_begin_node("Terrains", !screen_is_cramped(view));
    ui_beside(view->panel_size.x - 14 - 172);
    if (ui_tab("Generate…", ed->page == PAGE_GENERATE, 90)) {
        editor_show(ed, PAGE_GENERATE);
    }
    ui_beside(0);
    if (ui_tab("Import…", ed->page == PAGE_IMPORT, 74)) {
        editor_show(ed, PAGE_IMPORT);
    }
    if (is_open) {
        show_terrain_rows(ed);
        ui_end_node();
    }
}

static void show_fact(const char *name, line value)
{
    ui_text(UI_QUIET, name);
    ui_beside(106);
    ui_paragraph(UI_PLAIN, value.text);
}

static line describe_domain(const loam_terrain_info *info)
{
    if (info->kind == LOAM_KIND_VOXEL) {
        return info->domain == LOAM_DOMAIN_ENDLESS
                   ? line_of("%s, %.3g m voxels", info->parent.id ? "Under its heightfield" : "Endless", info->cell_y)
                   : line_of("Bounded, %g × %g × %g m\n%g m voxels", info->size.x, info->size_y, info->size.z,
                             info->cell_y);
    }
    if (info->domain == LOAM_DOMAIN_ENDLESS) {
        return line_of("Endless, %g m cells", info->cell.x);
    }
    return line_of("%s, %g × %g m\n%d × %d samples", info->domain == LOAM_DOMAIN_TORUS ? "Torus" : "Bounded",
                   info->size.x, info->size.z, info->samples.x, info->samples.z);
}

static void show_summary(const editor *ed)
{
    static const char *const kinds[] = {[LOAM_KIND_HEIGHTFIELD] = "Heightfield", [LOAM_KIND_VOXEL] = "Voxel"};
    static const char *const scatter[] = {"auto", "on", "off"};
    const loam_terrain_info info = editor_selected_info(ed);
    loam_properties own = loam_properties_defaults();
    loam_terrain_get_properties(ed->world, ed->selected, &own, NULL);
    const loam_vec3 at = own.position, turn = own.rotation;
    const line turned = line_of(", turned %g°, %g°, %g°", turn.x, turn.y, turn.z);
    show_fact("Kind", line_of("%s", kinds[info.kind]));
    show_fact("Transform", line_of("At %g, %g, %g%s", at.x, at.y, at.z,
                                   turn.x != 0 || turn.y != 0 || turn.z != 0 ? turned.text : ""));
    show_fact("Domain", describe_domain(&info));
    show_fact("Heights", line_of("%.1f to %.1f m", info.low, info.high));
    const line cover =
        line_of(", grass %s, scatter %s", own.grass.density > 0 ? "on" : "off", scatter[own.scatter.mode]);
    show_fact("Appearance", line_of("%s%s", own.display.hidden ? "Hidden" : "Shown",
                                    info.kind == LOAM_KIND_HEIGHTFIELD ? cover.text : ""));
    const loam_physics *physics = &own.physics;
    show_fact("Physics", physics->enabled
                             ? line_of("On, friction %g, bounce %g", physics->friction, physics->restitution)
                             : line_of("Off"));
}

static void show_tools(screen *view)
{
    editor *ed = view->ed;
    if (view->wants_search) {
        view->wants_search = false;
        ui_focus_next();
    }
    const ui_typing typing = ui_is_touched()
                                 ? UI_UNTOUCHED
                                 : ui_input_text("##search", "Search tools (T)", ed->search, sizeof ed->search, false);
    const loam_tool *tools[MOST_TOOLS];
    const int32_t count = bench_list_tools(ed, tools);
    ui_begin_scroll("tools", 0);
    for (int32_t i = 0; i < count; i++) {
        const bool is_first_match = i == 0 && ed->search[0];
        if (ui_row(title_of(tools[i]->name).text, tools[i]->help, is_first_match) ||
            (is_first_match && typing == UI_ENTERED)) {
            bench_open(ed, tools[i]);
        }
        ui_tooltip(tools[i]->help);
    }
    if (count == 0) {
        ui_paragraph(UI_QUIET, "No tool matches.");
    }
    ui_end_scroll();
}

static void show_terrain(screen *view)
{
    editor *ed = view->ed;
    if (!screen_is_cramped(view)) {
        ui_heading(editor_label(ed, ed->selected).text);
        show_summary(ed);
    }
    const float half = (ui_room() - 8) / 2;
    if (ui_button("Properties", UI_PLAIN, half, true)) {
        // Caves have those of their heightfield.
        const loam_terrain parent = editor_selected_info(ed).parent;
        editor_select(ed, parent.id ? parent : ed->selected);
        editor_show(ed, PAGE_PROPERTIES);
    }
    ui_beside(0);
    if (ui_button("Remove", UI_PLAIN, half, true)) {
        editor_remove_selected(ed);
    }
    ui_gap();
    show_tools(view);
}

void panel_show(screen *view)
{
    ui_begin_box("panel", UI_PANEL, view->panel_corner, (ui_point){0, 0}, view->panel_size);
    ui_begin_disabled(editor_is_busy(view->ed), view->busy_seconds > 0.2);
    if (!screen_is_cramped(view) || view->ed->page == PAGE_TERRAIN || !view->ed->selected.id) {
        show_terrains(view);
        ui_rule();
    }
    if (view->ed->page == PAGE_TERRAIN) {
        show_terrain(view);
    } else {
        pages_show(view);
    }
    ui_end_disabled();
    ui_end_box();
}
