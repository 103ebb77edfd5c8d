#include "ui/panel/terrain_page.h"

#include "model/common/array.h"
#include "ui/panel/form_view.h"
#include "ui/widgets/widgets.h"

#include <assert.h>

static void show_fact(const char *name, text_line value)
{
    ui_text(UI_QUIET, name);
    ui_beside(106);
    ui_paragraph(UI_PLAIN, value.text);
}

static text_line describe_heightfield(const loam_terrain_info *info)
{
    if (info->domain == LOAM_DOMAIN_ENDLESS) {
        return format_line("Endless, %g m cells", info->cell.x);
    }
    return format_line("%s, %g × %g m\n%d × %d samples", info->domain == LOAM_DOMAIN_TORUS ? "Torus" : "Bounded",
                       info->size.x, info->size.z, info->samples.x, info->samples.z);
}

static text_line describe_volume(const loam_terrain_info *info)
{
    if (info->domain == LOAM_DOMAIN_ENDLESS) {
        return format_line("%s, %.3g m voxels", info->parent.id ? "Under its heightfield" : "Endless", info->cell_y);
    }
    return format_line("Bounded, %g × %g × %g m\n%g m voxels", info->size.x, info->size_y, info->size.z, info->cell_y);
}

static const struct {
    const char *name;
    text_line (*describe_domain)(const loam_terrain_info *info);
    bool has_vegetation;
} kinds[] = {
    [LOAM_KIND_HEIGHTFIELD] = {"Heightfield", describe_heightfield, true},
    [LOAM_KIND_VOXEL] = {"Voxel", describe_volume, false},
};

static void show_summary(const selection_state *selection)
{
    static const char *const scatter[] = {"auto", "on", "off"};
    const loam_terrain_info info = selection_info(selection);
    assert((int32_t)info.kind < COUNT_OF(kinds));
    loam_properties own = loam_properties_defaults();
    loam_terrain_get_properties(selection->document->world, selection->terrain, &own, NULL);
    const loam_vec3 at = own.position, turn = own.rotation;
    const text_line turned = format_line(", turned %g°, %g°, %g°", turn.x, turn.y, turn.z);
    show_fact("Kind", format_line("%s", kinds[info.kind].name));
    show_fact("Transform", format_line("At %g, %g, %g%s", at.x, at.y, at.z,
                                       turn.x != 0 || turn.y != 0 || turn.z != 0 ? turned.text : ""));
    show_fact("Domain", kinds[info.kind].describe_domain(&info));
    show_fact("Heights", format_line("%.1f to %.1f m", info.low, info.high));
    const text_line vegetation =
        format_line(", grass %s, scatter %s", own.grass.density > 0 ? "on" : "off", scatter[own.scatter.mode]);
    show_fact("Appearance", format_line("%s%s", own.display.hidden ? "Hidden" : "Shown",
                                        kinds[info.kind].has_vegetation ? vegetation.text : ""));
    const loam_physics *physics = &own.physics;
    show_fact("Physics", physics->enabled
                             ? format_line("On, friction %g, bounce %g", physics->friction, physics->restitution)
                             : format_line("Off"));
}

static void show_tools(tool_state *tool, ui_state *ui)
{
    if (ui->wants_search_focus) {
        ui->wants_search_focus = false;
        ui_focus_next();
    }
    const ui_typing typing =
        ui_is_touched() ? UI_UNTOUCHED
                        : ui_input_text("##search", "Search tools (T)", tool->search, sizeof tool->search, false);
    const loam_tool *tools[MOST_TOOLS];
    const int32_t count = tool_list_matches(tool, tools);
    ui_begin_scroll("tools", 0);
    for (int32_t i = 0; i < count; i++) {
        const bool is_first_match = i == 0 && tool->search[0];
        if (ui_row(title_of(tools[i]->name).text, tools[i]->help, is_first_match) ||
            (is_first_match && typing == UI_ENTERED)) {
            tool_open(tool, tools[i]);
        }
        ui_tooltip(tools[i]->help);
    }
    if (count == 0) {
        ui_paragraph(UI_QUIET, "No tool matches.");
    }
    ui_end_scroll();
}

void terrain_page_show(selection_state *selection, tool_state *tool, const window_layout *layout, ui_state *ui)
{
    if (!layout_is_cramped(layout)) {
        ui_heading(document_terrain_label(selection->document, selection->terrain).text);
        show_summary(selection);
    }
    const float half = (ui_room() - 8) / 2;
    if (ui_button("Properties", UI_PLAIN, half, true)) {
        // Caves share the properties of their heightfield.
        selection_select(selection, selection_parent_or_self(selection));
        selection_show_page(selection, PAGE_PROPERTIES);
    }
    ui_beside(0);
    if (ui_button("Remove", UI_PLAIN, half, true)) {
        selection_remove_terrain(selection);
    }
    ui_gap();
    show_tools(tool, ui);
}
